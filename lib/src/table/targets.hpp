/// The columns that a model is to predict, as the targets that `split` takes.
///
/// Text, categorical columns and columns of two values hold classes, of which the missing cells
/// form one. Other numbers and dates are numbers, and a missing one counts as the median. A few
/// whole numbers may be codes of classes or grades on a scale, so they count as both.
#pragma once

#include "epitome/split/columns.hpp"
#include "table/typed_table.hpp"

namespace epitome::detail {

class TargetCoder {
public:
    /// Takes a pass for each column of numbers. Collective. Throws CellError at a cell that is no
    /// value.
    TargetCoder(TypedTable const& table, std::vector<Message>& warnings);

    /// Without values.
    [[nodiscard]] std::vector<Target> const& targets() const { return targets_; }
    /// Writes each target's values to its list, from the place `at` on.
    void write(Piece piece, std::span<std::vector<double>> values, std::size_t at) const;

private:
    /// How a column gives one of the targets.
    struct Source {
        std::size_t column = 0;
        std::vector<std::int32_t> codes = {};  ///< By row of its cells. Empty for numbers.
        double median = 0;                     ///< Stands for a missing number.
    };

    std::vector<Source> sources_;
    std::vector<Target> targets_;
};

}  // namespace epitome::detail
