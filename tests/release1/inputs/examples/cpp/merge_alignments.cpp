/// Merges alignments whose elements have names, as `epitome median --min-votes 2` does.
#include <iostream>
#include <utility>

#include <epitome/jobs/median_job.hpp>

int main() {
    using epitome::PairList;
    epitome::MedianRequest request;
    request.problem.inputs = {
        {"first", PairList{{"cat", "chat"}, {"dog", "chien"}}},
        {"second", PairList{{"cat", "chat", 0.9}, {"cat", "chien", 0.2}, {"cow", "vache"}}},
        {"third", PairList{{"dog", "chien"}, {"cow", "veau"}}},
    };
    request.options.min_votes = 2;

    auto const report = epitome::run_median(std::move(request));
    for (auto const& pair : report.pairs()) {
        std::cout << pair.source << " = " << pair.target << ", " << pair.votes << " votes\n";
    }
    for (auto const& warning : report.warnings) {
        std::cerr << warning.worded() << '\n';
    }
}
