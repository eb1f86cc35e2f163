#include "split/job/label_bins.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

#include "sharing/combine.hpp"
#include "table/typed_pieces.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t rows_per_bin = 1 << 18;

struct LabelledRow {
    Row row;
    Part part;
};

std::vector<RowRange> own_pieces_of(PreparedTable const& table) {
    std::vector<RowRange> ranges;
    if (auto const* const pieces = dynamic_cast<TypedPieces const*>(table.pieces.get())) {
        auto const& starts = pieces->first_rows();
        for (auto const place : pieces->places()) {
            auto const next = starts.upper_bound(place);
            std::size_t const end = next == starts.end() ? pieces->rows() : next->second;
            ranges.push_back({starts.at(place), end - starts.at(place)});
        }
    }
    return ranges;
}

}  // namespace

std::vector<LabelBins::Stretch> LabelBins::stretches_of(std::vector<RowRange> const& own,
                                                        Team const& team) {
    std::vector<Stretch> stretches;
    for (auto [first, count] : own) {
        while (count > 0) {
            auto const* const last = stretches.empty() ? nullptr : &stretches.back().rows;
            if (last == nullptr || last->count == rows_per_bin ||
                last->first + last->count != first) {
                // Bin b goes to rank b modulo the ranks.
                stretches.push_back({{first, 0}, stretches.size() * team.size + team.rank});
            }
            std::size_t const taken = std::min(count, rows_per_bin - stretches.back().rows.count);
            stretches.back().rows.count += taken;
            first += taken;
            count -= taken;
        }
    }
    join_lists(team, stretches);
    std::ranges::sort(stretches, {}, [](Stretch const& stretch) { return stretch.rows.first; });
    return stretches;
}

LabelBins::LabelBins(PreparedTable const& table)
    : ranks_(table.rows->team().size),
      own_pieces_(own_pieces_of(table)),
      stretches_(stretches_of(own_pieces_, table.rows->team())),
      bins_(stretches_.empty() ? 0 : std::ranges::max(stretches_, {}, &Stretch::bin).bin + 1,
            side_budget(table.rows->streaming()) / 2, table.rows->streaming()) {}

LabelBins::Stretch const& LabelBins::stretch_of(std::size_t row) const {
    auto const* found = stretches_.data();
    // A binary search without branches, as rows come in no order.
    for (std::size_t left = stretches_.size(); left > 1; left -= left / 2) {
        found += found[left / 2].rows.first <= row ? left / 2 : 0;
    }
    return *found;
}

void LabelBins::add(RowBatch const& rows, LabelsView labels) {
    for (std::size_t i = 0; i < labels.size(); ++i) {
        LabelledRow const entry{rows.numbers[i], labels[i]};
        std::memcpy(bins_.extend(stretch_of(entry.row).bin, sizeof entry), &entry, sizeof entry);
    }
}

Part LabelBins::part_of(std::size_t row) {
    if (row - loaded_.first >= loaded_.count) {
        auto const& stretch = stretch_of(row);
        loaded_ = stretch.rows;
        labels_.assign(loaded_.count, unassigned);
        auto const bytes = bins_.read(stretch.bin);
        for (std::string_view rest = bytes; !rest.empty();) {
            LabelledRow entry{};
            unpack(rest, entry);
            labels_[entry.row - loaded_.first] = entry.part;
        }
    }
    return labels_[row - loaded_.first];
}

void LabelBins::deliver(StreamedSplit& result) && {
    bins_.deliver(ranks_);
    result.own_pieces = own_pieces_;
    auto const kept = std::make_shared<LabelBins>(std::move(*this));
    result.part_of = [kept](std::size_t row) { return kept->part_of(row); };
    result.gather_labels = [kept] { kept->bins_.deliver(1); };
}

}  // namespace epitome::detail
