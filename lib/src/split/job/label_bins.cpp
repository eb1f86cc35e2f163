#include "split/job/label_bins.hpp"

#include <cstring>
#include <limits>

#include "sharing/packing.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t rows_per_bin = 1 << 18;

struct LabelledRow {
    Row row;
    Part part;
};

/// Holds one bin of labels at a time.
class LabelReader {
public:
    explicit LabelReader(Bins bins) : bins_(std::move(bins)), labels_(rows_per_bin) {}

    Part part_of(std::size_t row) {
        if (row / rows_per_bin != loaded_) {
            loaded_ = row / rows_per_bin;
            auto const bytes = bins_.read(loaded_);
            for (std::string_view rest = bytes; !rest.empty();) {
                LabelledRow entry{};
                unpack(rest, entry);
                labels_[entry.row % rows_per_bin] = entry.part;
            }
        }
        return labels_[row % rows_per_bin];
    }

private:
    Bins bins_;
    Labels labels_;
    std::size_t loaded_ = std::numeric_limits<std::size_t>::max();
};

}  // namespace

LabelBins::LabelBins(EncodedRows const& rows)
    : by_row_(rows.count() / rows_per_bin + 1, side_budget(rows.streaming()) / 2,
              rows.streaming()) {}

void LabelBins::add(RowBatch const& rows, LabelsView labels) {
    for (std::size_t i = 0; i < labels.size(); ++i) {
        LabelledRow const entry{rows.numbers[i], labels[i]};
        std::memcpy(by_row_.extend(entry.row / rows_per_bin, sizeof entry), &entry, sizeof entry);
    }
}

std::function<Part(std::size_t)> LabelBins::deliver() && {
    by_row_.deliver(1);
    return [reader = std::make_shared<LabelReader>(std::move(by_row_))](std::size_t row) {
        return reader->part_of(row);
    };
}

}  // namespace epitome::detail
