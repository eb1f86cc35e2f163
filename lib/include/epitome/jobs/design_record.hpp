/// What it takes to draw an allocation again, to be kept with its labels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "epitome/jobs/split_job.hpp"

namespace epitome {

struct DesignRecord {
    std::string version = {};  ///< Of the release that made the split.
    std::string method = {};
    std::uint64_t seed = 0;
    OptionValues options = {};  ///< Those that were given.
    std::vector<std::string> part_names = {};
    bool is_extension = false;  ///< Whether some rows were fixed.

    std::size_t rows = 0;
    std::vector<std::string> columns = {};  ///< All that the table had.
    /// Of the values in use, the groups and the strata. The rows' order has no effect on it.
    std::string checksum = {};
};

/// The record of a split that was made with this seed, these names and these options.
[[nodiscard]] DesignRecord record_of(SplitReport const& report, std::uint64_t seed,
                                     std::vector<std::string> part_names, OptionValues options);

[[nodiscard]] std::string checksum_of(EncodedTable const& table);

/// Sets each of `options` that the record has, with the method, the seed and the parts' names, but
/// for those that are `given` anew. Throws InputError at a value that does not suit its option.
void restore(DesignRecord const& record, Options const& options, OptionValues const& given = {});

}  // namespace epitome
