// Hints that only shape hardware change no result: loop controls, memory attributes, load-store
// units, latency controls, registers, DSP controls and kernel interfaces.
#include "common.hpp"

#include <sycl/ext/intel/experimental/fpga_mem/fpga_datapath.hpp>
#include <sycl/ext/intel/experimental/fpga_mem/fpga_mem.hpp>
#include <sycl/ext/intel/fpga_dsp_control.hpp>
#include <sycl/ext/intel/fpga_loop_fuse.hpp>

namespace intel = sycl::ext::intel;
namespace fpga = sycl::ext::intel::experimental;
namespace ex = sycl::ext::oneapi::experimental;

constexpr int kCount = 32;

struct Sample {
    [[intel::fpga_register]] float weight;
    [[intel::numbanks(2)]] short parts[2];
};

static void loops(sycl::queue &q, int *data)
{
    q.single_task<class Loops>([=]() [[intel::kernel_args_restrict,
                                       intel::use_stall_enable_clusters,
                                       intel::scheduler_target_fmax_mhz(300)]] {
         [[intel::loop_coalesce(2), intel::max_interleaving(1)]] for (int i = 0; i < 4; ++i)
         {
             [[intel::ivdep, intel::initiation_interval(2)]] for (int j = 0; j < 8; ++j)
                 data[8 * i + j] = i + j;
         }
         [[intel::speculated_iterations(3), intel::max_reinvocation_delay(1),
           intel::nofusion]] for (int i = 0; i < kCount; ++i) data[i] *= 2;
         [[intel::ivdep(data, 4), intel::max_concurrency(2)]] for (int i = 0; i < kCount; ++i)
             data[i] += 1;
         intel::fpga_loop_fuse<1>([=] {
             [[intel::disable_loop_pipelining]] for (int i = 0; i < kCount; ++i) data[i] *= 3;
#pragma unroll
             for (int i = 0; i < kCount; ++i)
                 data[i] -= 1;
         });
     }).wait();
    for (int i = 0; i < kCount; ++i)
        check::equal("loops", data[i], 6 * (i / 8 + i % 8) + 2);
}

static void memories(sycl::queue &q, int *data)
{
    q.single_task<class Memories>([=] {
         [[intel::fpga_memory("MLAB"), intel::numbanks(4), intel::bankwidth(4), intel::doublepump,
           intel::max_replicates(2), intel::private_copies(2)]] int banked[kCount];
         fpga::fpga_mem<int[kCount], decltype(ex::properties(fpga::resource_block_ram))> block;
         fpga::fpga_datapath<int[kCount]> registers;
         for (int i = 0; i < kCount; ++i)
             banked[i] = block[i] = registers[i] = i;
         for (int i = 0; i < kCount; ++i) {
             const Sample sample = intel::fpga_reg(Sample{0.5f * i, {1, 2}});
             const float weight = intel::fpga_reg(sample.weight);
             data[i] = intel::fpga_reg(banked[kCount - 1 - i]) + block[i] + registers[i] +
                       int(2 * weight) + sample.parts[1];
         }
     }).wait();
    for (int i = 0; i < kCount; ++i)
        check::equal("memories", data[i], kCount + 1 + 2 * i);
}

static void load_store_units(sycl::queue &q)
{
    using Cached = intel::lsu<intel::burst_coalesce<true>, intel::cache<1024>>;
    using Anchored = fpga::lsu<fpga::burst_coalesce<false>>;
    float values[3] = {1.5f, 0, 0};
    {
        sycl::buffer buffer(values, sycl::range(3));
        q.submit([&](sycl::handler &h) {
            sycl::accessor all(buffer, h);
            h.single_task<class Units>([=] {
                auto p = all.get_multi_ptr<sycl::access::decorated::no>();
                float x = Cached::load(p);
                intel::math_dsp_control<intel::Preference::Softlogic>([&] { x *= 4; });
                intel::lsu<>::store(p + 1, x);
                x = Anchored::load(p, ex::properties(fpga::latency_anchor_id<0>));
                Anchored::store(
                    p + 2, 2 * x,
                    ex::properties(
                        fpga::latency_constraint<0, fpga::latency_control_type::exact, 5>));
            });
        });
    }
    check::equal("load-store unit", values[1], 6);
    check::equal("latency control", values[2], 3);
}

struct Interfaces {
    ex::annotated_arg<int *, decltype(ex::properties{fpga::buffer_location<1>, fpga::awidth<32>,
                                                     fpga::dwidth<256>, fpga::latency<0>,
                                                     fpga::maxburst<8>, ex::alignment<4>})>
        data;
    ex::annotated_arg<int, decltype(ex::properties{fpga::conduit, fpga::stable})> step;
    ex::annotated_arg<int, decltype(ex::properties{fpga::register_map})> count;

    auto get(ex::properties_tag)
    {
        return ex::properties{fpga::streaming_interface_remove_downstream_stall, fpga::pipelined<>};
    }

    void operator()() const
    {
        int *plain = data;
        ex::annotated_ptr<int, decltype(ex::properties{fpga::buffer_location<1>})> out(plain);
        for (int i = 0; i < count; ++i)
            out[i] = i * step;
    }
};

static void interfaces(sycl::queue &q)
{
    int *data = sycl::malloc_shared<int>(kCount, q, fpga::property::usm::buffer_location(1));
    if (!data)
        throw std::runtime_error("USM allocation in a buffer location failed");
    q.single_task(Interfaces{data, 7, kCount}).wait();
    for (int i = 0; i < kCount; ++i)
        check::equal("interfaces", data[i], 7 * i);
    sycl::free(data, q);

    sycl::buffer<int> buffer(1);
    q.submit([&](sycl::handler &h) {
        const sycl::ext::oneapi::accessor_property_list placed{intel::buffer_location<2>,
                                                               sycl::ext::oneapi::no_alias};
        sycl::accessor out(buffer, h, sycl::write_only, placed);
        h.single_task<class Placed>([=] { out[0] = 9; });
    });
    check::equal("accessor in a buffer location", sycl::host_accessor(buffer)[0], 9);
}

static void work_groups(sycl::queue &q, int *data)
{
    q.parallel_for<class Groups>(
         sycl::nd_range<1>(kCount, 8),
         [=](sycl::nd_item<1> item)
             [[sycl::reqd_work_group_size(8), intel::num_simd_work_items(4),
               intel::max_work_group_size(1, 1, 8), intel::no_global_work_offset]] {
                 data[item.get_global_id(0)] = item.get_group(0);
             })
        .wait();
    for (int i = 0; i < kCount; ++i)
        check::equal("work-groups", data[i], i / 8);
}

static void narrow_integers(sycl::queue &q, int *data)
{
    data[0] = 100;
    q.single_task<class Narrow>([=] {
         unsigned _BitInt(5) small = data[0];
         _BitInt(100) wide = data[0];
         data[1] = small;
         data[2] = (wide << 80) / 5 >> 80;
     }).wait();
    check::equal("5 bits", data[1], 4);
    check::equal("100 bits", data[2], 20);
}

int main()
{
    return check::run([](sycl::queue &q) {
        int *data = sycl::malloc_shared<int>(kCount, q);
        loops(q, data);
        memories(q, data);
        load_store_units(q);
        interfaces(q);
        work_groups(q, data);
        narrow_integers(q, data);
        sycl::free(data, q);
    });
}
