/// A table's encoded rows, shown in batches. In memory they are one batch on one rank; otherwise
/// each rank keeps those of its own pieces, or encodes them anew for every pass.
#pragma once

#include "epitome/core/execution.hpp"
#include "epitome/core/streaming.hpp"
#include "table/row_batch.hpp"

namespace epitome::detail {

class EncodedRows {
public:
    using Visit = std::function<void(RowBatch const&)>;
    using Change = std::function<void(RowBatch&)>;
    /// Whether the row with this number is wanted. An empty one wants all.
    using Filter = std::function<bool(Row)>;
    using Pass =
        std::function<void(Change const&, Filter const&, bool with_texts, Execution const&)>;

    /// Rows in memory.
    EncodedRows(RowBatch all, RowFormat const& its_format);
    /// Refers to `streaming`.
    EncodedRows(std::size_t count, RowFormat const& its_format, Pass pass,
                Streaming const& streaming);

    /// Of all ranks.
    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] Streaming const& streaming() const { return *streaming_; }
    [[nodiscard]] Team const& team() const { return streaming_->team; }
    /// Null unless all ranks' rows are in memory here.
    [[nodiscard]] RowBatch const* held() const { return is_whole_ ? batches_.data() : nullptr; }

    /// Shows this rank's rows in the table's order.
    void for_each(Visit const& visit, Filter const& wanted = {},
                  Execution const& execution = {}) const;
    /// Takes one pass, and keeps this rank's batches for all others.
    void keep();

    /// As `for_each`, but batches that were kept by `keep` are given up as they are shown.
    void drain(Visit const& visit, Execution const& execution = {});

    /// From now on every batch is shown as `change` leaves it. The caller keeps `format` true.
    void amend(Change change);
    /// Sketches are slow to make, and only the search for copies needs them.
    void drop_texts();

    RowFormat format;
    /// The rows of each stratum. It has one entry if there are no strata.
    std::vector<std::size_t> stratum_rows;

private:
    std::size_t count_;
    Streaming const* streaming_;
    bool is_whole_ = false;
    std::vector<RowBatch> batches_;
    Pass pass_;  ///< Empty if the batches are kept.
    std::vector<Change> changes_;
};

}  // namespace epitome::detail
