#include "tool.h"

#include <cjson/cJSON.h>
#include <cstdlib>
#include <sys/stat.h>

using namespace acl_test;
using std::string;

void check_output(int status, const string &words, const CommandResult &result, const char *file,
                  int line)
{
    const string output = result.out + result.err;
    const string problem = "expected status " + std::to_string(status) + " and \"" + words +
                           "\"; got " + std::to_string(result.status) + " and:\n" + output;
    if (result.status != status || !contains(output, words))
        FAIL_LOCATION(problem.c_str(), file, line);
}

string json_at(const CommandResult &result, const string &path)
{
    cJSON *root = cJSON_ParseWithOpts(result.out.c_str(), nullptr, true);
    CHECK_TEXT(cJSON_IsObject(root), (result.out + result.err).c_str());
    const cJSON *value = root;
    for (size_t start = 0; start < path.size();) {
        const string step = path.substr(start, path.find('/', start) - start);
        value = cJSON_IsArray(value) ? cJSON_GetArrayItem(value, std::stoi(step))
                                     : cJSON_GetObjectItemCaseSensitive(value, step.c_str());
        start += step.size() + 1;
    }
    char *printed = cJSON_PrintUnformatted(value);
    string text = cJSON_IsString(value) ? value->valuestring : (printed ? printed : "(missing)");
    free(printed);
    cJSON_Delete(root);
    return text;
}

double number_at(const CommandResult &result, const string &path)
{
    const string text = json_at(result, path);
    char *end = nullptr;
    const double number = strtod(text.c_str(), &end);
    CHECK_TEXT(*end == '\0', (path + " is " + text).c_str());
    return number;
}

void ToolTest::setup()
{
    LONGS_EQUAL(0, mkdir("state", 0777));
    set_env("ACL_STUB_STATE_DIR", scratch_path("state"));
    set_env("ACL_VISIBLE_DEVICES", "stub0,stub1");
    set_env("AOCL_BOARD_PACKAGE_ROOT", nullptr);
}

string counter_image(const string &options)
{
    return compile_to_file("global int total __attribute__((host_access(\"read_write\"), "
                           "init_mode(\"reset\"))) = 7;\n"
                           "kernel void count(global int *out) { *out = ++total; }\n",
                           options);
}

string hash_of(const string &image)
{
    return json_at(aclctl("inspect", "--json", image), "hash");
}
