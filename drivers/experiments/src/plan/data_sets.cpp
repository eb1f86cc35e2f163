#include "plan/data_sets.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "system/fingerprint.hpp"

namespace epitome::experiments {

std::string data_identity(Sweep const& instances, Settings const& instance) {
    auto const names_file = [&](Key const& key) {
        return key.type == Type::paths && instance.has(key.name);
    };
    return std::ranges::any_of(instances.keys(), names_file)
               ? instances.identity(instance, Identity::of_data)
               : "";
}

void load_data(Plan const& plan, Settings const& instance, DataSets& data, Messenger const& warn) {
    auto const identity = data_identity(plan.instances(), instance);
    if (identity.empty() || data.contains(identity)) {
        return;
    }
    // A user's generator gets no files.
    auto& loaded = data[identity] =
        plan.code_of(Code::Role::generator, instance) ? DataSet() : plan.workload().load(instance);
    for (auto const& warning : loaded.warnings) {
        warn(warning.worded(as_key));
    }
    if (loaded.fingerprint.empty()) {
        loaded.fingerprint = Fingerprint(loaded.bytes).text();
    }
}

std::string_view data_of(Plan const& plan, Settings const& instance, DataSets const& data) {
    auto const found = data.find(data_identity(plan.instances(), instance));
    return found == data.end() ? std::string_view() : found->second.bytes;
}

std::string fingerprint_lines(DataSets const& data) {
    std::string lines;
    for (auto const& [identity, set] : data) {
        lines += fmt::format("{} {}\n", set.fingerprint, identity);
    }
    return lines;
}

Fingerprints parse_fingerprints(std::string const& lines) {
    Fingerprints fingerprints;
    std::istringstream stream(lines);
    for (std::string line; std::getline(stream, line);) {
        auto const space = line.find(' ');
        fingerprints[line.substr(space + 1)] = line.substr(0, space);
    }
    return fingerprints;
}

}  // namespace epitome::experiments
