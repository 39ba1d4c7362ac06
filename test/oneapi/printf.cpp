// Kernel printf and sycl::stream. The program captures its own standard output
// and compares it with the expected text.
#include "common.hpp"

#include <chrono>
#include <thread>
#include <unistd.h>

#ifdef __SYCL_DEVICE_ONLY__
#define CONSTANT __attribute__((opencl_constant))
#else
#define CONSTANT
#endif

class Print;
class Stream;

static std::string contents(FILE *file)
{
    std::fflush(stdout);
    char text[256];
    const ssize_t size = pread(fileno(file), text, sizeof text, 0);
    return std::string(text, size > 0 ? size : 0);
}

int main()
{
    return check::run([](sycl::queue &q) {
        const std::string want = "i=0 hex=ff f=0.50 s=text\n"
                                 "i=1 hex=100 f=1.50 s=text\n"
                                 "stream 255\n";
        FILE *capture = std::tmpfile();
        if (!capture)
            throw std::runtime_error("cannot create a temporary file");

        std::string got;
        {
            struct Redirect {
                int saved = dup(STDOUT_FILENO);
                explicit Redirect(FILE *to)
                {
                    dup2(fileno(to), STDOUT_FILENO);
                }
                ~Redirect()
                {
                    dup2(saved, STDOUT_FILENO);
                    close(saved);
                }
            } redirect(capture);

            const int base = 255;
            q.single_task<Print>([=] {
                 static const CONSTANT char format[] = "i=%d hex=%x f=%.2f s=%s\n";
                 static const CONSTANT char text[] = "text";
                 for (int i = 0; i < 2; ++i)
                     sycl::ext::oneapi::experimental::printf(format, i, base + i, i + 0.5f, text);
             }).wait();
            q.submit([&](sycl::handler &h) {
                 sycl::stream out(256, 64, h);
                 h.single_task<Stream>([=] { out << "stream " << base << sycl::endl; });
             }).wait();
            q.wait();

            // The SYCL runtime flushes a stream from a host task of its own.
            for (int tries = 0; (got = contents(capture)).size() < want.size() && tries < 100;
                 ++tries)
                std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
        std::fclose(capture);
        if (got != want)
            std::fprintf(stderr, "captured:\n%s", got.c_str());
        check::equal("output matches", got == want, true);
    });
}
