/// Encodes a table in pieces to the very bits, strata and targets that it has as a whole.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "split/pieces/row_batch.hpp"
#include "split/pieces/typed_pieces.hpp"

namespace epitome::detail {

class PieceEncoder {
public:
    /// Takes two passes. Collective. Refers to the pieces. Throws CellError, InputError and
    /// NeedsWholeTable.
    PieceEncoder(TypedPieces const& pieces, Selection const& selection, Team const& team,
                 std::vector<Message>& warnings);

    /// The columns and the features, without rows.
    [[nodiscard]] EncodedTable const& outline() const { return outline_; }
    [[nodiscard]] RowFormat const& format() const { return format_; }
    /// Without values.
    [[nodiscard]] std::vector<Target> const& targets() const { return targets_; }

    /// Without strata, it has one entry.
    [[nodiscard]] std::vector<std::size_t> const& stratum_rows() const { return stratum_rows_; }
    [[nodiscard]] std::string name_of_stratum(std::size_t stratum) const;

    /// Shows this rank's rows, or only those of the `RegionSample`, some thousands at a time.
    void for_each(bool is_sample, std::function<void(RowBatch const&)> const& visit,
                  Execution const& execution = {}) const;

private:
    struct Survey;

    /// How a column gives one of the targets.
    struct TargetSource {
        std::size_t column = 0;
        std::vector<std::int32_t> codes = {};  ///< By distinct cell. Empty for numbers.
        double median = 0;                     ///< Stands for a missing number.
    };

    void choose_strata();
    [[nodiscard]] Survey take_survey(Team const& team);
    void add_up_sums(Team const& team);
    void choose_targets(Survey& survey, std::vector<Message>& warnings);
    [[nodiscard]] std::uint64_t stratum_key(TypedPiece const& piece, std::size_t row) const;
    void encode_column(TypedPiece const& piece, std::size_t j, std::span<Row const> rows,
                       RowBatch& batch) const;
    [[nodiscard]] RowBatch encode(TypedPiece const& piece, std::span<Row const> rows) const;

    TypedPieces const& pieces_;
    std::vector<ColumnEncoder> encoders_;
    std::vector<std::size_t> starts_;  ///< Of each column's features.
    EncodedTable outline_;
    RowFormat format_;
    std::vector<std::size_t> stratum_columns_;
    std::vector<std::uint64_t> stratum_keys_;  ///< In rising order.
    std::vector<std::size_t> stratum_rows_;
    std::vector<TargetSource> sources_;
    std::vector<Target> targets_;
};

}  // namespace epitome::detail
