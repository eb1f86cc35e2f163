#include "table/encoded_rows.hpp"

#include "table/typed_table.hpp"

namespace epitome::detail {

EncodedRows::EncodedRows(RowBatch all, RowFormat const& its_format)
    : EncodedRows(all.size(), its_format, {}, alone()) {
    held_ = std::move(all);
}

EncodedRows::EncodedRows(std::size_t count, RowFormat const& its_format, Pass pass,
                         Streaming const& streaming)
    : format(its_format),
      stratum_rows({count}),
      count_(count),
      streaming_(&streaming),
      pass_(std::move(pass)) {}

void EncodedRows::for_each(Visit const& visit, Filter const& wanted,
                           Execution const& execution) const {
    if (!held_) {
        auto const show = [&](RowBatch& batch) {
            for (auto const& change : changes_) {
                change(batch);
            }
            visit(batch);
        };
        pass_(show, wanted, format.texts > 0, execution);
    } else if (!wanted) {
        visit(*held_);
    } else {
        constexpr std::size_t rows_per_batch = 1 << 12;
        std::vector<Row> rows;
        for (Row row = 0; row < count_; ++row) {
            if (wanted(row)) {
                rows.push_back(row);
            }
            if (rows.size() == rows_per_batch || (row + 1 == count_ && !rows.empty())) {
                visit(format.gather(*held_, std::exchange(rows, {})));
            }
        }
    }
}

void EncodedRows::drop_texts() {
    format.texts = 0;
    if (held_) {
        held_->texts = {};
    }
}

void EncodedRows::amend(Change change) {
    if (held_) {
        change(*held_);
    } else {
        changes_.push_back(std::move(change));
    }
}

}  // namespace epitome::detail
