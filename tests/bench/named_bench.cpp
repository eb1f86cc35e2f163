/// Times `run_median` and `run_consensus` from names in memory for bench_named.py, and prints JSON.
///
///     named_bench FILE...    Each has a header, and then a source and a target on each line.
#include <fstream>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "epitome/jobs/consensus_job.hpp"
#include "epitome/jobs/median_job.hpp"
#include "measure.hpp"

using namespace epitome;
using namespace epitome::bench;

int main(int argc, char** argv) {
    std::vector<std::vector<std::string>> lists;
    for (char const* const path : std::span(argv, argc).subspan(1)) {
        auto& words = lists.emplace_back();
        std::ifstream file(path);
        for (std::string word; file >> word;) {
            words.push_back(word);
        }
    }
    auto const problem = [&] {
        NamedProblem named;
        for (auto const& words : lists) {
            PairList pairs;
            for (std::size_t i = 2; i + 1 < words.size(); i += 2) {
                pairs.add({words[i], words[i + 1]});
            }
            named.inputs.push_back({std::to_string(named.inputs.size()), std::move(pairs)});
        }
        return named;
    };
    auto const median = best_of(3, [&] {
        keep(run_median({problem(), {.execution = {.threads = 1}}}));
    });
    auto const consensus = best_of(
        3, [&] { keep(run_consensus({.problem = problem(), .execution = {.threads = 1}})); });
    fmt::print(R"({{"median": {}, "consensus": {}}})", median.cpu, consensus.cpu);
}
