/// Prints one JSON object of figures on the Evolutionary method. See bench_evolutionary.py.
///
///     evolutionary_bench quality|race DISTANCE N M NOISE INSTANCES
///     evolutionary_bench kernels N M
#include <cstdio>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "../support/median_cases.hpp"
#include "epitome/median/hamming.hpp"
#include "measure.hpp"
#include "median/distances/distances.hpp"
#include "ranking/inversions.hpp"

namespace {

using namespace epitome;

struct Cell {
    std::string distance;
    std::size_t n;
    std::size_t m;
    double noise;
    int instances;

    [[nodiscard]] test::MedianCase instance(int index) const {
        return test::median_case(n, m, derive_key(derive_key(n, m), index), {.noise = noise});
    }
};

MedianOptions paper_options(test::MedianCase const& instance, Cell const& cell) {
    auto options = instance.options(cell.distance, "evolutionary");
    options.evolutionary = {.variant = "paper", .iterations = 2};
    return options;
}

/// The optimum where it can be had, and else the answer's lower bound.
double reference_sod(test::MedianCase const& instance, Cell const& cell,
                     MedianResult const& answer) {
    if (cell.distance != "structure" || cell.n > 8) {
        return answer.lower_bound;
    }
    auto const objective =
        detail::bind_structure({instance.inputs, instance.options("structure"), {}});
    return test::least_over_permutations(cell.n, [&](auto const& f) { return objective->sod(f); });
}

void quality(Cell const& cell) {
    double gap = 0;
    double paper_gap = 0;
    double set_median_gap = 0;
    double hits = 0;
    double seconds = 0;
    for (int i = 0; i < cell.instances; ++i) {
        auto const instance = cell.instance(i);
        auto const answer =
            median(instance.inputs, instance.options(cell.distance, "evolutionary"));
        auto const paper = median(instance.inputs, paper_options(instance, cell));
        double const reference = reference_sod(instance, cell, answer);
        auto const gap_of = [&](double sod) { return sod > reference ? sod / reference - 1 : 0; };
        gap += gap_of(answer.sod);
        paper_gap += gap_of(paper.sod);
        set_median_gap += gap_of(answer.set_median_sod);
        hits += answer.sod <= reference ? 1 : 0;
        seconds += answer.seconds;
    }
    double const count = cell.instances;
    fmt::print(R"({{"gap": {}, "paper_gap": {}, "set_median_gap": {}, "hits": {}, "seconds": {}}})",
               gap / count, paper_gap / count, set_median_gap / count, hits / count,
               seconds / count);
}

/// The default variant within the time of the paper's two iterations. Its limit is lower, since the
/// step in hand when the time runs out is finished.
void race(Cell const& cell) {
    double paper_sod = 0;
    double paper_seconds = 0;
    double sod = 0;
    double seconds = 0;
    for (int i = 0; i < cell.instances; ++i) {
        auto const instance = cell.instance(i);
        // The least of several times, so that other load does not lengthen the limit.
        auto const fastest = [&](MedianOptions const& options) {
            std::vector<MedianResult> runs(3);
            std::ranges::generate(runs, [&] { return median(instance.inputs, options); });
            return std::ranges::min(runs, {}, &MedianResult::seconds);
        };
        auto const paper = fastest(paper_options(instance, cell));
        auto options = instance.options(cell.distance, "evolutionary");
        options.evolutionary.time_limit = 0.8 * paper.seconds;
        auto const answer = fastest(options);
        paper_sod += paper.sod;
        paper_seconds += paper.seconds;
        sod += answer.sod;
        seconds += answer.seconds;
    }
    fmt::print(R"({{"paper_seconds": {}, "time_ratio": {}, "sod_ratio": {}}})",
               paper_seconds / cell.instances, seconds / paper_seconds, sod / paper_sod);
}

/// One element at a time: the empty statement keeps the compiler from vectorising.
Weight scalar_hamming(CorrespondenceView a, CorrespondenceView b) {
    Weight count = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        count += a[i] != b[i] ? 1 : 0;
        asm("" : "+r"(count));
    }
    return count;
}

void kernels(std::size_t n, std::size_t m) {
    auto const inputs = uniform_correspondences(n, m, 1);
    auto const all_pairs = [&](auto distance) {
        return bench::best_of(3,
                              [&] {
                                  for (std::size_t k = 0; k < m; ++k) {
                                      for (std::size_t l = 0; l < k; ++l) {
                                          Weight const value = distance(inputs[k], inputs[l]);
                                          bench::keep(value);
                                      }
                                  }
                              })
            .cpu;
    };
    // A single matrix is too quick for the processor's clock.
    constexpr int calls = 100;
    auto const matrix = bench::best_of(3, [&] {
        for (int call = 0; call < calls; ++call) {
            bench::keep(hamming_matrix(inputs.images(), Sides::sources, {.threads = 1}));
        }
    });
    fmt::print(R"({{"hamming": {}, "plain_hamming": {}, "kendall": {}, "plain_kendall": {}}})",
               matrix.cpu / calls, all_pairs(scalar_hamming), all_pairs(detail::kendall_distance),
               all_pairs(test::discordant_pairs));
}

}  // namespace

int main(int argc, char** argv) try {
    std::vector<std::string> const words(argv + 1, argv + argc);
    if (words.at(0) == "kernels") {
        kernels(std::stoul(words.at(1)), std::stoul(words.at(2)));
        return 0;
    }
    Cell const cell = {words.at(1), std::stoul(words.at(2)), std::stoul(words.at(3)),
                       std::stod(words.at(4)), std::stoi(words.at(5))};
    (words[0] == "race" ? race : quality)(cell);
    return 0;
} catch (std::exception const& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
