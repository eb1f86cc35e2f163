#include "table/distinct_cells.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#include "table/piece_kinds.hpp"

namespace epitome::detail {

void DistinctCells::add(Column const& piece, std::uint64_t place) {
    bool const is_text = piece.kind == Column::Kind::text;
    std::vector<std::uint64_t> hashes(piece.levels.size());
    std::ranges::transform(piece.levels, hashes.begin(),
                           [](auto const& level) { return hash_of_cell(level); });
    lower_bound_to_fit(hashes);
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
        if (entries.size() / 2 > capacity) {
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

void DistinctCells::lower_bound_to_fit(std::vector<std::uint64_t> hashes) {
    if (hashes.size() > capacity) {
        auto const last = hashes.begin() + static_cast<std::ptrdiff_t>(capacity) - 1;
        std::ranges::nth_element(hashes, last);
        bound = std::min(bound, *last);
    }
}

void DistinctCells::trim() {
    std::vector<std::uint64_t> hashes;
    hashes.reserve(entries.size());
    for (auto const& [hash, entry] : entries) {
        hashes.push_back(hash);
    }
    lower_bound_to_fit(std::move(hashes));
    std::erase_if(entries, [&](auto const& entry) { return entry.first > bound; });
}

ColumnDigest::ColumnDigest(Column const& heading, Column::Kind kind, DistinctCells const& distinct,
                           CellOptions const& options)
    : cells{.name = heading.name, .kind = kind}, is_sample(!distinct.is_complete()) {
    std::vector<std::pair<std::uint64_t, DistinctCells::Entry const*>> entries;
    entries.reserve(distinct.entries.size());
    for (auto const& [hash, entry] : distinct.entries) {
        entries.emplace_back(hash, &entry);
    }
    std::ranges::sort(entries, {}, [](auto const& entry) { return entry.second->first; });
    for (auto const& [hash, entry] : entries) {
        row_of_hash.number_of(hash);
        firsts.push_back(entry->first);
        counts.copies.push_back(entry->copies);
        if (kind != Column::Kind::text) {
            cells.numbers.push_back(entry->number);
        } else if (hash == missing_hash) {
            cells.codes.push_back(Column::missing_code);
        } else {
            cells.codes.push_back(static_cast<std::int32_t>(cells.levels.size()));
            cells.levels.push_back(entry->text);
        }
    }
    if (kind == Column::Kind::text && !options.stays_text) {
        convention = recognise_values(cells, options, counts.copies);
        clear_marked_cells(cells, options);
    }
    take_doubt(cells, heading, options);
}

}  // namespace epitome::detail
