#include "split/pieces/distinct_cells.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#include "epitome/core/random.hpp"

namespace epitome::detail {

std::uint64_t hash_of_cell(std::string_view text) {
    return mix_bits(std::hash<std::string_view>()(text));
}

std::uint64_t hash_of_cell(double number) {
    // Adding 0 turns -0 into 0.
    return std::isnan(number) ? missing_hash
                              : mix_bits(std::bit_cast<std::uint64_t>(number + 0.0) + golden_gamma);
}

void DistinctCells::add(Column const& piece, std::uint64_t place) {
    bool const is_text = piece.kind == Column::Kind::text;
    std::vector<std::uint64_t> hashes(piece.levels.size());
    std::ranges::transform(piece.levels, hashes.begin(),
                           [](auto const& level) { return hash_of_cell(level); });
    for (std::size_t row = 0; row < piece.rows(); ++row) {
        bool const has_text = is_text && piece.codes[row] != Column::missing_code;
        auto const hash = has_text  ? hashes[piece.codes[row]]
                          : is_text ? missing_hash
                                    : hash_of_cell(piece.numbers[row]);
        if (hash > bound) {
            continue;
        }
        Entry& entry = entries[hash];
        if (entry.copies++ == 0) {
            entry.text = has_text ? piece.levels[piece.codes[row]] : "";
            entry.number = is_text ? 0 : piece.numbers[row];
            entry.first = place << 32 | row;
        }
        if (entries.size() > 2 * capacity) {
            trim();
        }
    }
}

void DistinctCells::merge(DistinctCells const& other) {
    for (auto const& [hash, entry] : other.entries) {
        Entry& own = entries[hash];
        own = {entry.text, entry.number, own.copies + entry.copies,
               std::min(own.first, entry.first)};
    }
    bound = std::min(bound, other.bound);
    trim();
}

void DistinctCells::trim() {
    if (entries.size() > capacity) {
        std::vector<std::uint64_t> hashes;
        hashes.reserve(entries.size());
        for (auto const& [hash, entry] : entries) {
            hashes.push_back(hash);
        }
        auto const last = hashes.begin() + static_cast<std::ptrdiff_t>(capacity) - 1;
        std::ranges::nth_element(hashes, last);
        bound = std::min(bound, *last);
    }
    std::erase_if(entries, [&](auto const& entry) { return entry.first > bound; });
}

std::size_t DistinctCells::estimate() const {
    double const share = static_cast<double>(bound) / static_cast<double>(unbounded);
    return static_cast<std::size_t>(static_cast<double>(entries.size()) / share);
}

}  // namespace epitome::detail
