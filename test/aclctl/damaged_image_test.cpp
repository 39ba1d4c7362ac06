/* Whatever damage an image has, it is refused with a reason or it works. */
#include "formats/helpers.h"
#include "tool.h"

extern "C" {
#include "image/container.h"
}

#include <cstdio>
#include <cstdlib>
#include <unistd.h>

using namespace acl_test;
using std::string;

namespace
{

constexpr size_t elf_header_size = 52, section_header_size = 40;

/* ACL_TEST_DAMAGED_IMAGES asks for a longer run. */
unsigned image_count()
{
    const char *text = getenv("ACL_TEST_DAMAGED_IMAGES");
    return text ? strtoul(text, nullptr, 10) : 1000;
}

class Damager
{
  public:
    explicit Damager(const string &image) : image_(image)
    {
        acl_container container;
        CHECK(acl_container_open(&container, image_.data(), image_.size(), nullptr));
        const size_t table_size = (container.count + 3) * section_header_size;
        regions_ = {{0, elf_header_size}, {image_.size() - table_size, table_size}};
        for (const char *name : {ACL_SECTION_AUTODISCOVERY, ACL_SECTION_BITSTREAM}) {
            const acl_section *section = acl_container_find(&container, name);
            const size_t start = static_cast<const char *>(section->data) - image_.data();
            regions_.push_back({start, section->size});
        }
        regions_.push_back(regions_[2]);
        regions_.push_back({0, image_.size()});
        acl_container_close(&container);
    }

    string damaged(uint64_t seed) const
    {
        Random random = {seed};
        string bytes = image_;
        const Region &region = regions_[random.below(regions_.size())];
        for (uint32_t count = 1 + random.below(3); count > 0; count--) {
            const size_t at = region.start + random.below(region.size);
            switch (random.below(4)) {
            case 0:
                bytes[at] = static_cast<char>(bytes[at] ^ 1 << random.below(8));
                break;
            case 1:
                bytes.replace(at, 4, 4, random.flip() ? '\xff' : '\0');
                break;
            default: // stays a number, so the description often still parses
                bytes[at] = static_cast<char>('0' + random.below(10));
            }
        }
        return random.below(16) == 0 ? bytes.substr(0, 1 + random.below(bytes.size())) : bytes;
    }

  private:
    struct Region {
        size_t start, size;
    };
    string image_;
    std::vector<Region> regions_;
};

} // namespace

struct Launcher : ToolTest {
    /* Returns the first error, having released all it made. */
    cl_int run(const string &image, cl_mem out)
    {
        const auto *bytes = reinterpret_cast<const unsigned char *>(image.data());
        const size_t size = image.size();
        cl_int code = CL_SUCCESS;
        cl_program program =
            clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, &code);
        if (!program) {
            CL_EQUAL(CL_INVALID_BINARY, code);
            return code;
        }
        cl_kernel count = clCreateKernel(program, "count", &code);
        cl_event done = nullptr;
        if (count && (code = clSetKernelArg(count, 0, sizeof out, &out)) == CL_SUCCESS)
            code = clEnqueueTask(queue, count, 0, nullptr, &done);
        if (done) {
            code = clWaitForEvents(1, &done);
            CL_OK(clReleaseEvent(done));
        }
        if (count)
            CL_OK(clReleaseKernel(count));
        CL_OK(clReleaseProgram(program));
        return code;
    }
};

TEST_GROUP_BASE(DamagedImage, Launcher){};

TEST(DamagedImage, RuntimeRefusesItOrRunsItRightly)
{
    const string image = read_file(counter_image());
    const string other = read_file(counter_image("-seed=other"));
    const Damager damager(image);
    set_env("ACL_STUB_STATE_DIR", nullptr);
    const Capture board_complaints(STDERR_FILENO);
    open();
    cl_mem out = buffer(sizeof(cl_int));
    unsigned refused = 0, failed = 0, ran = 0;
    for (unsigned seed = 0; seed < image_count(); seed++) {
        set_time_limit(60);
        const string which = "seed " + std::to_string(seed);
        write<cl_int>(out, {0});
        take_messages();
        const cl_int code = run(damager.damaged(seed), out);
        (code == CL_SUCCESS ? ran : code == CL_INVALID_BINARY ? refused : failed)++;
        if (code == CL_SUCCESS)
            LONGS_EQUAL_TEXT(8, read<cl_int>(out)[0], which.c_str());
        else
            CHECK_TEXT(!take_messages().empty(), which.c_str());
        // The board still works, and holds another image for the next one to replace.
        if (code != CL_INVALID_BINARY) {
            LONGS_EQUAL_TEXT(CL_SUCCESS, run(other, out), (which + ": " + messages()).c_str());
            CHECK_TEXT(read<cl_int>(out)[0] >= 8, which.c_str());
        }
    }
    printf("\n%u refused at once, %u failed later, %u ran\n", refused, failed, ran);
    CHECK(refused > 0 && failed > 0 && ran > 0);
}

TEST(DamagedImage, ToolRefusesItOrDescribesIt)
{
    const Damager damager(read_file(counter_image()));
    for (unsigned seed = 0; seed < image_count() / 20; seed++) {
        set_time_limit(60);
        write_file("damaged.aocx", damager.damaged(seed));
        const CommandResult result = aclctl("inspect", "--json", "damaged.aocx");
        CHECK(result.status == 0 || result.status == 3);
        CHECK(json_at(result, result.status == 0 ? "kernels" : "error") != "(missing)");
    }
}

TEST(DamagedImage, DescriptionThatMisplacesAKernelNeverStartsIt)
{
    const string image = read_file(counter_image());
    string damaged = image;
    const size_t name = damaged.find(" count ");
    damaged[damaged.find(' ', name + 1) + 1] ^= 4; // the first digit of the registers' offset
    open();
    cl_mem out = buffer(sizeof(cl_int));
    CHECK(run(damaged, out) != CL_SUCCESS);
    STRCMP_CONTAINS("otherwise than its bitstream does", take_messages().c_str());

    // Nor when the board holds the sound image already, which has the same hash.
    CL_OK(run(image, out));
    CHECK(run(damaged, out) != CL_SUCCESS);
    STRCMP_CONTAINS("otherwise than its bitstream does", take_messages().c_str());
}
