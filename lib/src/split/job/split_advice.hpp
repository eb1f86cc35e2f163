/// Warnings about splits that meet the request, but may not be what the user meant.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "epitome/jobs/split_job.hpp"

namespace epitome::detail {

/// Copies of the columns that give the request its strata, if any do.
[[nodiscard]] Table cells_of_strata(SplitRequest const& request);

/// The name of each stratum, given those columns and the rows' strata.
[[nodiscard]] std::vector<std::string> names_of_strata(Table const& columns,
                                                       std::span<std::int32_t const> strata);

/// Warns of a seed or named targets that the method has no use for.
void warn_of_unused_options(SplitOptions const& options, Selection const& selection,
                            std::vector<Message>& warnings);

/// Warns if a method is to draw by lot among so few unequal groups that the sizes decide for it.
void warn_of_few_groups(SplitOptions const& options, std::vector<Message>& warnings);

/// The part that is larger than all others, as a training set is.
[[nodiscard]] std::optional<Part> training_part(std::span<double const> shares);

/// `names` has those of the first few classes, or of all.
[[nodiscard]] std::string untrained_classes_warning(std::span<std::string const> names,
                                                    std::size_t count);

/// Warns of the strata that the training part lacks.
void warn_of_untrained_classes(SplitOptions const& options, LabelsView labels,
                               std::span<std::string const> stratum_names,
                               std::vector<Message>& warnings);

}  // namespace epitome::detail
