#include "plan/data_sets.hpp"

#include <algorithm>
#include <set>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "epitome/core/parallel.hpp"
#include "storage/checksum.hpp"

namespace epitome::experiments {
namespace {

/// Words an error for a config. If it has no place of its own, it gets that of the entry.
template <class Action>
void at_entry(Settings const& entry, Action const& action) {
    try {
        action();
    } catch (InputError const& error) {
        throw InputError(error.location().file.empty() ? entry.location() : Location(),
                         error.message().worded(as_key));
    }
}

}  // namespace

DataSets::DataSets(Plan const& plan) : plan_(plan) {
    auto const& instances = plan.instances();
    for (std::size_t index = 0; index < instances.size(); ++index) {
        bytes_.try_emplace(data_identity(instances, instances.at(index)));
    }
    bytes_.erase("");
}

void DataSets::load_and_check(Execution const& execution, Messenger const& warn) {
    auto const& workload = plan_.workload();
    std::set<std::string> loaded = {""};
    for (std::size_t index = 0; index < plan_.instances().size(); ++index) {
        report_progress(execution, 0);
        auto const instance = plan_.instances().at(index);
        auto const identity = data_identity(plan_.instances(), instance);
        if (loaded.insert(identity).second) {
            at_entry(instance, [&] {
                auto data = workload.load(instance, execution);
                for (auto const& warning : data.warnings) {
                    warn(warning.worded(as_key));
                }
                bytes_.at(identity) = std::move(data.bytes);
            });
        }
        auto const data = of(instance);
        for (std::size_t m = 0; m < plan_.methods().size(); ++m) {
            auto const method = plan_.methods().at(m);
            at_entry(method, [&] { workload.check(instance, method, data); });
        }
    }
}

void DataSets::broadcast(parallel::World const& world) {
    for (auto& [identity, bytes] : bytes_) {
        world.broadcast(bytes);
    }
}

std::string_view DataSets::of(Settings const& instance) const {
    auto const found = bytes_.find(data_identity(plan_.instances(), instance));
    return found == bytes_.end() ? std::string_view() : found->second;
}

std::string DataSets::fingerprints() const {
    std::string lines;
    for (auto const& [identity, bytes] : bytes_) {
        lines += fmt::format("{:08x}:{} {}\n", checksum(bytes), bytes.size(), identity);
    }
    return lines;
}

std::string data_identity(Sweep const& instances, Settings const& instance) {
    auto const names_file = [&](Key const& key) {
        return key.type == Type::paths && instance.has(key.name);
    };
    return std::ranges::any_of(instances.keys(), names_file)
               ? instances.identity(instance, Scope::data)
               : "";
}

std::map<std::string, std::string> parse_fingerprints(std::string const& lines) {
    std::map<std::string, std::string> fingerprints;
    std::istringstream stream(lines);
    for (std::string line; std::getline(stream, line);) {
        auto const space = line.find(' ');
        fingerprints[line.substr(space + 1)] = line.substr(0, space);
    }
    return fingerprints;
}

}  // namespace epitome::experiments
