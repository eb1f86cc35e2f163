#include "table/encoded_rows.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "table/typed_table.hpp"

namespace epitome::detail {

EncodedRows::EncodedRows(RowBatch all, RowFormat const& its_format)
    : EncodedRows(all.size(), its_format, {}, alone()) {
    is_whole_ = true;
    batches_.push_back(std::move(all));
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
    if (pass_) {
        auto const show = [&](RowBatch& batch) {
            for (auto const& change : changes_) {
                change(batch);
            }
            visit(batch);
        };
        pass_(show, wanted, format.texts > 0, execution);
    }
    constexpr std::size_t rows_per_batch = 1 << 12;
    std::vector<Row> places;
    for (RowBatch const& batch : batches_) {
        if (!wanted) {
            visit(batch);
        }
        for (Row i = 0; wanted && i < batch.size(); ++i) {
            if (wanted(batch.numbers[i])) {
                places.push_back(i);
            }
            if (places.size() == rows_per_batch || (i + 1 == batch.size() && !places.empty())) {
                visit(format.gather(batch, std::exchange(places, {})));
            }
        }
    }
}

void EncodedRows::keep() {
    std::exchange(pass_, {})([&](RowBatch& batch) { batches_.push_back(std::move(batch)); }, {},
                             true, {});
    for (auto& change : std::exchange(changes_, {})) {
        amend(std::move(change));
    }
}

void EncodedRows::drain(Visit const& visit, Execution const& execution) {
    if (is_whole_ || pass_) {
        for_each(visit, {}, execution);
        return;
    }
    for (RowBatch& batch : batches_) {
        visit(std::exchange(batch, {}));
        report_progress(execution, static_cast<double>(&batch - batches_.data()) /
                                       static_cast<double>(batches_.size()));
    }
    batches_.clear();
}

void EncodedRows::drop_texts() {
    format.texts = 0;
    std::ranges::for_each(batches_, [](RowBatch& batch) { batch.texts = {}; });
}

void EncodedRows::amend(Change change) {
    std::ranges::for_each(batches_, std::ref(change));
    if (pass_) {
        changes_.push_back(std::move(change));
    }
}

}  // namespace epitome::detail
