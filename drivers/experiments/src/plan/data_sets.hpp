#pragma once

#include <map>
#include <string>
#include <string_view>

#include "experiments/observer.hpp"
#include "experiments/plan.hpp"
#include "parallel/world.hpp"

namespace epitome::experiments {

/// The contents of a plan's data files, by the identity of their keys of scope data.
class DataSets {
public:
    /// Every data set of the plan, still empty.
    explicit DataSets(Plan const& plan);

    /// Reads the files, and has the workload check each pair of settings. Throws InputError.
    void load_and_check(Execution const& execution, Messenger const& warn);

    /// From rank 0 to all others. Collective.
    void broadcast(parallel::World const& world);

    /// Empty for generated instances.
    [[nodiscard]] std::string_view of(Settings const& instance) const;

    /// A line for each data set: its CRC-32, a colon, its size, a space and its identity.
    [[nodiscard]] std::string fingerprints() const;

private:
    Plan const& plan_;
    std::map<std::string, std::string> bytes_;
};

/// Empty unless the setting names a file.
[[nodiscard]] std::string data_identity(Sweep const& instances, Settings const& instance);

/// The checksum and size by identity, from the lines of `DataSets::fingerprints`.
[[nodiscard]] std::map<std::string, std::string> parse_fingerprints(std::string const& lines);

}  // namespace epitome::experiments
