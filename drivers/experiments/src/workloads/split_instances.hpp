/// The table of one instance: generated, a file's, or a random sample of a file's rows.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "workloads/split_data.hpp"

namespace epitome::experiments {

/// The keys of scope data and instance.
[[nodiscard]] Keys split_instance_keys();

/// The facts of a typical instance, without making its points. Throws InputError if the keys do
/// not describe a table.
[[nodiscard]] RowFacts facts_of_instances(Settings const& instance, std::string_view data);

/// `keeps_codes` allows those of `table_in`.
[[nodiscard]] SplitTable make_split_table(Settings const& instance, std::uint64_t seed,
                                          std::string_view data, bool keeps_codes);

/// From a user's generator: the points, and perhaps each row's stratum.
[[nodiscard]] SplitTable split_table_from(std::span<Numbers const> arrays);

/// The cells and the selection of an instance from a file, whose facts go to `facts`. The result
/// refers to `data`.
[[nodiscard]] SplitRequest make_split_request(Settings const& instance, std::uint64_t seed,
                                              std::string_view data, RowFacts& facts);

}  // namespace epitome::experiments
