#include "split/pieces/label_bins.hpp"

#include <cstdint>
#include <limits>
#include <memory>
#include <utility>

#include "score/copies.hpp"
#include "split/pieces/combine.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t rows_per_bin = 1 << 18;
constexpr std::size_t most_binned_parts = 1 << 10;

/// Holds one bin of labels at a time.
class LabelReader {
public:
    explicit LabelReader(Bins bins) : bins_(std::move(bins)), labels_(rows_per_bin) {}

    Part part_of(std::size_t row) {
        if (row / rows_per_bin != loaded_) {
            loaded_ = row / rows_per_bin;
            auto const bytes = bins_.read(loaded_);
            for (std::string_view rest = bytes; !rest.empty();) {
                std::uint32_t entry = 0;
                unpack(rest, entry);
                labels_[entry / most_binned_parts] = static_cast<Part>(entry % most_binned_parts);
            }
        }
        return labels_[row % rows_per_bin];
    }

private:
    Bins bins_;
    Labels labels_;
    std::size_t loaded_ = std::numeric_limits<std::size_t>::max();
};

template <class T>
std::string_view bytes_of_value(T const& value) {
    return {reinterpret_cast<char const*>(&value), sizeof value};
}

}  // namespace

LabelBins::LabelBins(std::size_t rows, std::size_t budget, Streaming const& streaming)
    : team_(streaming.team),
      by_row_(rows / rows_per_bin + 1, budget / 3, streaming),
      by_fingerprint_(team_.size * (rows / rows_per_bin / team_.size + 1), budget - budget / 3,
                      streaming) {}

void LabelBins::add(RowBatch const& rows, LabelsView labels) {
    for (std::size_t i = 0; i < labels.size(); ++i) {
        std::size_t const row = rows.numbers[i];
        auto const entry =
            static_cast<std::uint32_t>(row % rows_per_bin * most_binned_parts + labels[i]);
        by_row_.add(row / rows_per_bin, bytes_of_value(entry));
        // The part takes the place of the fingerprint's top bits, which choose the bin.
        std::uint64_t const fingerprint = rows.fingerprints[i];
        by_fingerprint_.add((fingerprint >> 32) * by_fingerprint_.count() >> 32,
                            bytes_of_value(fingerprint * most_binned_parts + labels[i]));
    }
}

std::size_t LabelBins::count_crossing_copies() {
    by_fingerprint_.deliver(team_.size);
    std::vector<std::size_t> crossing(1);
    for (auto bin = team_.rank; bin < by_fingerprint_.count(); bin += team_.size) {
        auto const bytes = by_fingerprint_.take(bin);
        Fingerprints fingerprints(bytes.size() / sizeof(std::uint64_t));
        Labels labels(fingerprints.size());
        std::string_view rest = bytes;
        for (std::size_t i = 0; i < labels.size(); ++i) {
            unpack(rest, fingerprints[i]);
            labels[i] = static_cast<Part>(fingerprints[i] % most_binned_parts);
            fingerprints[i] /= most_binned_parts;
        }
        crossing.front() += count_crossing(fingerprints, labels);
    }
    add_up(team_, crossing);
    return crossing.front();
}

std::function<Part(std::size_t)> LabelBins::deliver() && {
    by_row_.deliver(1);
    return [reader = std::make_shared<LabelReader>(std::move(by_row_))](std::size_t row) {
        return reader->part_of(row);
    };
}

}  // namespace epitome::detail
