/// Encodes a table's rows: their points, groups, strata and targets.
#pragma once

#include <optional>

#include "table/cosine.hpp"
#include "table/encoded_rows.hpp"
#include "table/strata.hpp"
#include "table/targets.hpp"

namespace epitome::detail {

class TableEncoder {
public:
    /// Takes two passes, and what the strata, the targets and the cosine take. Collective. Refers
    /// to the table. Throws CellError and InputError.
    TableEncoder(TypedTable const& table, Selection const& selection,
                 std::vector<Message>& warnings);
    TableEncoder(TableEncoder const&) = delete;
    TableEncoder& operator=(TableEncoder const&) = delete;

    /// The columns and the features, without rows.
    [[nodiscard]] EncodedTable const& outline() const { return outline_; }
    [[nodiscard]] RowPlaces const& places() const { return places_; }
    /// The deviation of each feature in the points.
    [[nodiscard]] std::vector<double> const& spreads() const { return spreads_; }
    /// Without values.
    [[nodiscard]] std::vector<Target> const& targets() const { return targets_->targets(); }
    [[nodiscard]] StratumCoder const& strata() const { return *strata_; }

    [[nodiscard]] bool is_ordered_by_dates() const {
        return order_column_ && outline_.columns[*order_column_].kind == Column::Kind::date;
    }

    /// The rows of a `HeldTable`, which it encodes at once. `encoded` gets all that `encode`
    /// promises, and lends its points to the result.
    [[nodiscard]] EncodedRows held_rows(EncodedTable& encoded) const;
    /// Rows that are encoded pass by pass. Collective. The result refers to this.
    [[nodiscard]] EncodedRows streamed_rows() const;
    /// For `TableReport`, once all rows have been shown. Collective.
    [[nodiscard]] std::uint64_t checksum() const;

private:
    void find_columns();
    void survey_numbers(RowPlaces const& earlier);
    /// Fills the batch from its place `at` on.
    void write(Piece piece, RowBatch& batch, std::size_t at) const;
    void write_texts(Piece piece, RowBatch& batch, std::size_t at) const;
    void write_groups(Piece piece, RowBatch& batch, std::size_t at) const;
    void for_each(EncodedRows::Change const& visit, EncodedRows::Filter const& wanted,
                  bool with_texts, Execution const& execution) const;
    [[nodiscard]] EncodedRows completed(EncodedRows rows) const;

    TypedTable const& table_;
    std::vector<ColumnEncoder> encoders_;
    std::vector<std::size_t> starts_;  ///< Of each column's features.
    std::vector<std::size_t> group_columns_;
    std::vector<std::size_t> text_columns_;
    std::optional<std::size_t> id_column_;
    std::optional<std::size_t> order_column_;
    EncodedTable outline_;
    RowPlaces places_;
    std::vector<double> spreads_;
    std::optional<TargetCoder> targets_;
    std::optional<StratumCoder> strata_;
    std::optional<CosineEncoder> cosine_;
    RowFormat format_;
    Team const& team_;
    /// Of this rank's rows, in the last pass that showed all.
    mutable std::uint64_t checksum_ = 0;
};

}  // namespace epitome::detail
