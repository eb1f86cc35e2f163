#include "experiments/manifest.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace epitome::experiments {
namespace {

void unite(std::string& list, std::string const& other) {
    std::set<std::string> items;
    for (auto const& part : {list, other}) {
        auto const more = split_at_commas(part);
        items.insert(more.begin(), more.end());
    }
    list = fmt::to_string(fmt::join(items, ","));
}

}  // namespace

void Provenance::include(Provenance const& other) {
    unite(version, other.version);
    unite(hosts, other.hosts);
    unite(processor, other.processor);
    unite(vector_target, other.vector_target);
    ranks = std::max(ranks, other.ranks);
    threads = std::max(threads, other.threads);
    start_time = start_time.empty() ? other.start_time : std::min(start_time, other.start_time);
}

std::size_t Manifest::row_width() const {
    return split_at_commas(figures).size() + values_after_figures;
}

Manifest manifest_of(Plan const& plan, Fitness const& fitness) {
    auto const tasks = plan.tasks_in_shard() - fitness.skipped_in_shard(plan);
    return {.config = plan.config(),
            .shard = plan.shard().text(),
            .tasks = static_cast<std::int64_t>(tasks),
            .figures = fmt::to_string(fmt::join(plan.figures(), ",")),
            .instance_sizes = fitness.size_lines(),
            .skipped_settings = fitness.skipped_lines()};
}

std::vector<std::string> split_at_commas(std::string const& list) {
    std::vector<std::string> items;
    std::istringstream stream(list);
    for (std::string item; std::getline(stream, item, ',');) {
        items.push_back(item);
    }
    return items;
}

}  // namespace epitome::experiments
