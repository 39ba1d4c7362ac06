/* What the tests of the entry points add to the common fixture. */
#ifndef ACL_TEST_API_API_TEST_H
#define ACL_TEST_API_API_TEST_H

#include "support/fixture.h"

#include <CL/cl_ext_intelfpga.h>

using namespace acl_test;

/* The runtime has reported something with this text in it, since the last such check. */
#define REPORTED(part) STRCMP_CONTAINS(part, take_messages().c_str())

/* For a call that takes `&code` and must create nothing. */
#define REFUSED(expected, call)                                                                    \
    do {                                                                                           \
        cl_int code = CL_SUCCESS;                                                                  \
        POINTERS_EQUAL(nullptr, call);                                                             \
        CL_EQUAL(expected, code);                                                                  \
    } while (0)

/* For a call that takes `&code` and must create an object, which the fixture then owns. */
#define MADE(call)                                                                                 \
    [&] {                                                                                          \
        cl_int code = CL_INVALID_VALUE;                                                            \
        const auto made = call;                                                                    \
        CL_OK(code);                                                                               \
        return own(made);                                                                          \
    }()

/* The last three arguments of a command that waits for nothing and gives no event. */
#define NO_EVENTS 0, nullptr, nullptr

/* The answer of a clGet*Info function, whose leading arguments follow it. */
template <typename Query, typename... Subject> std::string bytes_of(Query query, Subject... subject)
{
    size_t size = SIZE_MAX;
    CL_OK(query(subject..., 0, nullptr, &size));
    std::string bytes(size, '?');
    size_t filled = SIZE_MAX;
    CL_OK(query(subject..., size, bytes.data(), &filled));
    LONGS_EQUAL(size, filled);
    if (size > 0)
        CL_EQUAL(CL_INVALID_VALUE, query(subject..., size - 1, bytes.data(), nullptr));
    return bytes;
}

template <typename T, typename Query, typename... Subject> T info(Query query, Subject... subject)
{
    const std::string bytes = bytes_of(query, subject...);
    LONGS_EQUAL(sizeof(T), bytes.size());
    T value;
    bytes.copy(reinterpret_cast<char *>(&value), sizeof value);
    return value;
}

template <typename T, typename Query, typename... Subject>
std::vector<T> list_of(Query query, Subject... subject)
{
    const std::string bytes = bytes_of(query, subject...);
    LONGS_EQUAL(0, bytes.size() % sizeof(T));
    std::vector<T> values(bytes.size() / sizeof(T));
    bytes.copy(reinterpret_cast<char *>(values.data()), bytes.size());
    return values;
}

/* Checks that the bytes end at their first NUL, and drops it. */
std::string without_nul(std::string bytes);

template <typename Query, typename... Subject> std::string text_of(Query query, Subject... subject)
{
    return without_nul(bytes_of(query, subject...));
}

/* A live object passed as another kind. Unlike NULL, it gets through the loader. */
template <typename Handle> Handle posing_as(void *object)
{
    return static_cast<Handle>(object);
}

/* A source whose kernel `answer` stores the expression in its one argument. */
std::string answering(const std::string &expression, const std::string &before = "");

class ApiTest : public Fixture
{
  public:
    /* A second context on the first device, and a queue in it. */
    cl_context other_context();
    cl_command_queue queue_in(cl_context other);

    cl_program from_source(const std::string &source);
    /* Through the runtime's own build path, unlike load(). The test fails with the log. */
    cl_program built(const std::string &source, const std::string &options = "");
    cl_program compiled(const std::string &source, const std::string &options = "");
    cl_program linked(const std::vector<cl_program> &inputs, const char *options = "");
    void check_built(cl_program program, cl_int code);

    std::string log_of(cl_program program) const;
    std::string binary_of(cl_program program) const;
    cl_build_status build_status(cl_program program) const;
    cl_program_binary_type binary_type(cl_program program) const;

    /* Runs a kernel like that of answering(). */
    int answer_of(cl_program program, const char *name = "answer");
};

#endif
