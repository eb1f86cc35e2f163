#include "storage/manifest.hpp"

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <set>
#include <sstream>

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "epitome/core/version.hpp"
#include "system/system.hpp"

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

std::string processor_name() {
    std::ifstream processors("/proc/cpuinfo");
    for (std::string line; std::getline(processors, line);) {
        if (line.starts_with("model name")) {
            std::erase(line, ',');
            return std::string(trimmed(line.substr(line.find(':') + 1)));
        }
    }
    return "unknown";
}

}  // namespace

Provenance survey(parallel::MpiTeam const& team, int threads) {
    auto const of_all_ranks = [&](std::string const& own) {
        auto const all = team.gather(own);
        return fmt::to_string(fmt::join(std::set(all.begin(), all.end()), ","));
    };
    auto const* const name_in_slurm = std::getenv("SLURMD_NODENAME");
    return {.version = std::string(version()),
            .ranks = team.size(),
            .threads = threads,
            .hosts = of_all_ranks(name_in_slurm != nullptr ? name_in_slurm : host_name()),
            .processor = of_all_ranks(processor_name()),
            .vector_target = of_all_ranks(std::string(vector_target())),
            .start_time = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))};
}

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
