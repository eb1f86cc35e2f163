#include "plan/data_sets.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include <fmt/format.h>

namespace epitome::experiments {

DataSets::DataSets(Plan const& plan) : plan_(plan) {
    auto const& instances = plan.instances();
    for (std::size_t index = 0; index < instances.size(); ++index) {
        bytes_.try_emplace(data_identity(instances, instances.at(index)));
    }
    bytes_.erase("");
}

void DataSets::load(Settings const& instance, Execution const& execution, Messenger const& warn) {
    auto const identity = data_identity(plan_.instances(), instance);
    if (identity.empty() || fingerprints_.contains(identity)) {
        return;
    }
    auto data = plan_.workload().load(instance, execution);
    for (auto const& warning : data.warnings) {
        warn(warning.worded(as_key));
    }
    if (!data.fingerprint) {
        data.fingerprint.emplace().add(
            std::string_view(data.bytes).substr(0, data.bytes.size() - data.unchecked_bytes));
    }
    fingerprints_[identity] = *data.fingerprint;
    bytes_.at(identity) = std::move(data.bytes);
}

void DataSets::hold_only(Settings const& instance, std::string bytes) {
    bytes_.clear();
    bytes_.emplace(data_identity(plan_.instances(), instance), std::move(bytes));
}

std::size_t DataSets::total_bytes() const {
    std::size_t total = 0;
    for (auto const& [identity, bytes] : bytes_) {
        total += bytes.size();
    }
    return total;
}

void DataSets::broadcast(parallel::MpiTeam const& team) {
    for (auto& [identity, bytes] : bytes_) {
        team.broadcast(bytes);
    }
}

std::string_view DataSets::of(Settings const& instance) const {
    auto const found = bytes_.find(data_identity(plan_.instances(), instance));
    return found == bytes_.end() ? std::string_view() : found->second;
}

std::string DataSets::fingerprints() const {
    std::string lines;
    for (auto const& [identity, bytes] : bytes_) {
        auto const known = fingerprints_.find(identity);
        lines += known == fingerprints_.end() ? fingerprint_line(bytes, identity)
                                              : known->second.line(identity);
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

std::string fingerprint_line(std::string_view bytes, std::string_view name) {
    Fingerprint fingerprint;
    fingerprint.add(bytes);
    return fingerprint.line(name);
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
