/// The strata that some columns give.
///
/// Each distinct value is a stratum, and so are the missing cells. But if most rows of a column of
/// numbers or dates would then be alone, to no effect, it is cut at its quantiles into up to 20
/// strata of at least 10 rows. Several columns give the combinations of their strata.
#pragma once

#include "table/typed_table.hpp"

namespace epitome::detail {

[[nodiscard]] bool takes_quantiles(Column::Kind kind, std::size_t present, std::size_t alone);

class StratumCoder {
public:
    /// Takes a pass, and one more for each column of quantiles, of which it warns. Collective.
    /// Refers to the encoders.
    StratumCoder(TypedTable const& table, std::span<ColumnEncoder const> encoders,
                 std::vector<Message>& warnings);

    /// The rows of each stratum. Empty if no column gives any.
    [[nodiscard]] std::vector<std::size_t> const& rows() const { return rows_; }
    [[nodiscard]] std::string name_of(std::size_t stratum) const;
    void write(Piece piece, std::span<std::int32_t> strata) const;

private:
    struct Source {
        std::size_t column = 0;
        Categories const* values = nullptr;
        std::vector<double> cuts = {};  ///< The last value of each quantile range but the last.

        /// The missing cells have the first of the quantiles' codes.
        [[nodiscard]] std::size_t codes() const {
            return cuts.empty() ? values->counts.size() : cuts.size() + 2;
        }
    };

    [[nodiscard]] std::uint64_t combination_at(Piece piece, std::size_t row) const;

    std::vector<Source> sources_;
    std::vector<std::uint64_t> combinations_;  ///< Those that occur, in rising order.
    std::vector<std::size_t> rows_;
};

}  // namespace epitome::detail

namespace epitome {

/// Each row's stratum in a table of one column, from 0.
[[nodiscard]] std::vector<std::int32_t> strata_of(Table const& column,
                                                  std::vector<Message>& warnings);

}  // namespace epitome
