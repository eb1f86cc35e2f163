#pragma once

#include <map>
#include <string>
#include <string_view>

#include "experiments/observer.hpp"
#include "experiments/plan.hpp"
#include "parallel/mpi_team.hpp"

namespace epitome::experiments {

/// The contents of a plan's data files, by the identity of their keys of scope data.
class DataSets {
public:
    /// Every data set of the plan, still empty.
    explicit DataSets(Plan const& plan);

    /// Reads the files of one instance setting, unless they have been read. Throws InputError.
    void load(Settings const& instance, Execution const& execution, Messenger const& warn);

    /// From rank 0 to all others. Collective.
    void broadcast(parallel::MpiTeam const& team);

    /// Drops all other data sets.
    void hold_only(Settings const& instance, std::string bytes);

    /// Empty for generated instances.
    [[nodiscard]] std::string_view of(Settings const& instance) const;

    [[nodiscard]] std::size_t total_bytes() const;

    /// A `fingerprint_line` for each data set.
    [[nodiscard]] std::string fingerprints() const;

private:
    Plan const& plan_;
    std::map<std::string, std::string> bytes_;
    std::map<std::string, Fingerprint> fingerprints_;  ///< Of those that have been loaded.
};

/// Empty unless the setting names a file.
[[nodiscard]] std::string data_identity(Sweep const& instances, Settings const& instance);

/// The line of the bytes' `Fingerprint`.
[[nodiscard]] std::string fingerprint_line(std::string_view bytes, std::string_view name);

/// The checksum and size by name, from such lines.
[[nodiscard]] std::map<std::string, std::string> parse_fingerprints(std::string const& lines);

}  // namespace epitome::experiments
