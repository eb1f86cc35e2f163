/// Times the exact median and the dense solver for bench_median.py, and prints JSON.
///
///     median_bench sparse N M NOISE MAX_WEIGHT THREADS REPEATS
///     median_bench small FILE N M    FILE holds many M × N matrices of 32-bit images.
///     median_bench dense FILE N      FILE holds N × N matrices of doubles.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <sys/resource.h>

#include "epitome/median/median.hpp"
#include "epitome/median/minimisation.hpp"
#include "measure.hpp"
#include "median_cases.hpp"

using namespace epitome;

namespace {

template <class T>
std::vector<Matrix<T>> read_matrices(char const* path, std::size_t rows, std::size_t columns) {
    std::size_t const bytes = rows * columns * sizeof(T);
    std::vector<Matrix<T>> matrices(std::filesystem::file_size(path) / bytes);
    std::ifstream file(path, std::ios::binary);
    for (auto& matrix : matrices) {
        matrix = {rows, columns};
        file.read(reinterpret_cast<char*>(matrix.values().data()), bytes);
    }
    return matrices;
}

double peak_mb() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

void time_sparse(std::span<char* const> arguments) {
    auto const inputs = bench::median_case(arguments);
    MinimisationOptions const options{.execution = {.threads = std::stoi(arguments[4])}};
    ExactMedian median;
    auto const solve = bench::best_of(std::stoi(arguments[5]), [&] {
        median = {};
        median = minimisation_median(inputs, options);
    });
    MedianResult result;
    auto const whole = bench::best_of(std::stoi(arguments[5]), [&] {
        result = {};
        result = epitome::median(inputs, {.execution = options.execution});
    });
    std::uint64_t digest = 0;
    for (Element const image : median.correspondence) {
        digest = derive_key(digest, image);
    }
    fmt::print(R"({{"cpu": {}, "wall": {}, "solver": {}, "peak_mb": {}, )"
               R"("sod": {}, "proved": {}, "digest": {}}})"
               "\n",
               whole.cpu, whole.wall, solve.cpu, peak_mb(), median.sod, result.optimal, digest);
}

/// Prints the mean time and the total of `solve` over the problems.
template <class Problem, class Solve>
void time_batch(std::vector<Problem> const& problems, Solve const& solve) {
    double total = 0;
    auto const seconds = bench::best_of(3, [&] {
        total = 0;
        for (Problem const& problem : problems) {
            total += solve(problem);
        }
    });
    fmt::print("{{\"cpu\": {}, \"total\": {}}}\n", seconds.cpu / problems.size(), total);
}

void time_small(char const* path, std::size_t n, std::size_t m) {
    std::vector<CorrespondenceSet> sets;
    for (auto& images : read_matrices<Element>(path, m, n)) {
        sets.emplace_back(std::move(images), n);
    }
    time_batch(sets, [](auto const& inputs) { return minimisation_median(inputs).sod; });
}

void time_dense(char const* path, std::size_t n) {
    time_batch(read_matrices<double>(path, n, n),
               [](auto const& costs) { return solve_assignment(costs).cost; });
}

}  // namespace

int main(int argc, char** argv) try {
    std::string_view const mode = argc > 1 ? argv[1] : "";
    if (mode == "sparse" && argc == 8) {
        time_sparse({argv + 2, argv + argc});
    } else if (mode == "small" && argc == 5) {
        time_small(argv[2], std::stoul(argv[3]), std::stoul(argv[4]));
    } else if (mode == "dense" && argc == 4) {
        time_dense(argv[2], std::stoul(argv[3]));
    } else {
        throw InputError("see the head of median_bench.cpp for the arguments");
    }
} catch (std::exception const& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
