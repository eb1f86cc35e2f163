/// The columns that a model is to predict, as the targets that `split` takes.
#pragma once

#include <vector>

#include "epitome/jobs/split_job.hpp"

namespace epitome::detail {

/// Text, categorical columns and columns of two values hold classes, of which the missing cells
/// form one. Other numbers and dates are numbers, and a missing one counts as the median. A few
/// whole numbers may be codes of classes or grades on a scale, so they count as both.
class Targets {
public:
    Targets() = default;

    /// Of `selection.target` and `target_table`. Throws InputError at a cell that is no value.
    Targets(SplitRequest const& request, std::vector<Message>& warnings);

    /// The result refers to this object.
    [[nodiscard]] std::vector<Target> views() const;

private:
    struct Values {
        std::vector<double> values;
        bool has_classes = false;
    };

    void add(NamedTable const& table, std::size_t position, bool is_categorical,
             std::vector<Message>& warnings);

    std::vector<Values> targets_;
};

}  // namespace epitome::detail
