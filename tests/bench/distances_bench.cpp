// Prints JSON with the distance kernel's arithmetic rate at each number of columns given, and the
// core's peak rate, which is that of fused multiply-adds.
#include <cstddef>
#include <cstdlib>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "epitome/core/version.hpp"
#include "epitome/split/generators.hpp"
#include "geometry/distances.hpp"
#include "measure.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "distances_bench.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace epitome::bench::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;

HWY_INLINE void step(Vector one, Vector& a, Vector& b, Vector& c, Vector& d) {
    a = hn::MulAdd(a, one, one);
    b = hn::MulAdd(b, one, one);
    c = hn::MulAdd(c, one, one);
    d = hn::MulAdd(d, one, one);
}

/// Runs twelve independent chains in registers, and returns the operations done. The values come
/// from memory, so that the compiler cannot merge the chains.
double spin_core(float const* ones) {
    constexpr int rounds = 2'000'000;
    Floats const tag;
    Vector const one = hn::Set(tag, ones[0]);
    Vector a = hn::Set(tag, ones[1]), b = hn::Set(tag, ones[2]), c = hn::Set(tag, ones[3]);
    Vector d = hn::Set(tag, ones[4]), e = hn::Set(tag, ones[5]), f = hn::Set(tag, ones[6]);
    Vector g = hn::Set(tag, ones[7]), h = hn::Set(tag, ones[8]), i = hn::Set(tag, ones[9]);
    Vector j = hn::Set(tag, ones[10]), k = hn::Set(tag, ones[11]), l = hn::Set(tag, ones[12]);
    for (int round = 0; round < rounds; ++round) {
        step(one, a, b, c, d);
        step(one, e, f, g, h);
        step(one, i, j, k, l);
    }
    keep(hn::GetLane(hn::Add(hn::Add(a, b), hn::Add(c, d))));
    keep(hn::GetLane(hn::Add(hn::Add(e, f), hn::Add(g, h))));
    keep(hn::GetLane(hn::Add(hn::Add(i, j), hn::Add(k, l))));
    return 2.0 * 12 * rounds * static_cast<double>(hn::Lanes(tag));
}

}  // namespace epitome::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epitome::bench {
namespace {

constexpr int repeats = 20;

HWY_EXPORT(spin_core);

double peak_rate() {
    std::vector<float> const ones(13, 1);
    double operations = 0;
    auto const seconds =
        best_of(repeats, [&] { operations = HWY_DYNAMIC_DISPATCH(spin_core)(ones.data()); });
    return operations / seconds.cpu;
}

/// Of a cell's whole matrix, at three operations a column. The square roots do not count.
double kernel_rate(std::size_t columns) {
    constexpr std::size_t rows = 768;
    constexpr int matrices = 10;
    auto const points = gaussian_points(rows, columns, 1);
    detail::PointBlock const block(points);
    detail::AlignedVector<float> out(rows * block.padded_size());
    auto const seconds = best_of(repeats, [&] {
        for (int i = 0; i < matrices; ++i) {
            detail::distances(points, block, out);
        }
    });
    return 3.0 * matrices * static_cast<double>(rows * rows * columns) / seconds.cpu;
}

}  // namespace
}  // namespace epitome::bench

int main(int argc, char** argv) {
    std::vector<double> rates;
    for (int i = 1; i < argc; ++i) {
        rates.push_back(epitome::bench::kernel_rate(std::strtoul(argv[i], nullptr, 10)));
    }
    fmt::print("{{\"target\": \"{}\", \"peak\": {}, \"kernel\": [{}]}}\n", epitome::vector_target(),
               epitome::bench::peak_rate(), fmt::join(rates, ", "));
}
#endif
