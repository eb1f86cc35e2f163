/// Warnings about splits that meet the request, but may not be what the user meant.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "epitome/jobs/split_job.hpp"

namespace epitome::detail {

/// Warns of a seed or named targets that the method has no use for.
void warn_of_unused_options(SplitOptions const& options, Selection const& selection,
                            bool has_groups, std::vector<Message>& warnings);

/// Warns if a method is to draw by lot among so few unequal groups that the sizes decide for it.
void warn_of_few_groups(SplitOptions const& options, std::vector<Message>& warnings);

/// The part that is larger than all others, as a training set is.
[[nodiscard]] std::optional<Part> training_part(std::span<double const> shares);

/// Warns of the strata that the training part has no row of.
void warn_of_untrained_classes(std::span<std::size_t const> trained_rows,
                               std::function<std::string(std::size_t)> const& name_of_stratum,
                               std::vector<Message>& warnings);

}  // namespace epitome::detail
