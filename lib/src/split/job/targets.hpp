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
    void add(Column column, bool is_categorical, std::vector<Message>& warnings);

    std::vector<Values> targets_;
};

// The rules of `Targets`, which a table in pieces follows too.

/// Whether the column's cells are classes, whatever their values. Throws its fault.
[[nodiscard]] bool holds_categories(Column const& column, bool is_categorical,
                                    std::vector<Message>& warnings);

/// For each target that a column of numbers gives, whether it has classes. `values` needs only the
/// distinct ones.
[[nodiscard]] std::vector<bool> readings_of_target(std::span<double const> values,
                                                   std::size_t rows);

/// A long column's median is taken from every so many rows.
[[nodiscard]] std::size_t stride_for_median(std::size_t rows);
[[nodiscard]] double median_of(std::vector<double> values);

[[nodiscard]] CellError infinite_target(std::size_t row, std::string const& name);
[[nodiscard]] std::string missing_target_warning(std::string const& name, std::size_t rows);

}  // namespace epitome::detail
