#include "score/measures/shuffles.hpp"

#include <algorithm>
#include <unordered_map>

namespace epitome::detail {

Shuffler::Shuffler(LabelsView labels, std::span<std::int32_t const> groups) {
    if (groups.empty()) {
        sorted_parts_.assign(labels.begin(), labels.end());
    }
    std::unordered_map<std::int64_t, std::int32_t> numbers;
    for (std::size_t row = 0; row < groups.size(); ++row) {
        auto const [entry, is_new] = numbers.try_emplace(
            groups[row] * std::ssize(labels) + labels[row], static_cast<std::int32_t>(pieces()));
        piece_of_row_.push_back(entry->second);
        if (is_new) {
            sorted_parts_.push_back(labels[row]);
        }
    }
    std::ranges::sort(sorted_parts_);
}

std::vector<std::size_t> Shuffler::pieces_by_part() const {
    return sizes_of(sorted_parts_);
}

Labels Shuffler::draw(Random& random) const {
    auto parts = sorted_parts_;
    random.shuffle(parts);
    if (piece_of_row_.empty()) {
        return parts;
    }
    Labels labels(piece_of_row_.size());
    std::ranges::transform(piece_of_row_, labels.begin(), [&](auto piece) { return parts[piece]; });
    return labels;
}

std::vector<std::size_t> sizes_of(LabelsView labels) {
    std::vector<std::size_t> sizes(std::ranges::max(labels) + 1);
    for (Part const part : labels) {
        ++sizes[part];
    }
    return sizes;
}

}  // namespace epitome::detail
