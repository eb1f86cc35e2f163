#include "table/places.hpp"

#include "sharing/combine.hpp"

namespace epitome {

bool have_moved(RowPlaces const& then, RowPlaces const& now) {
    std::size_t shared = 0;
    std::size_t changed = 0;
    for (auto const& [name, sum] : then.sums) {
        if (auto const found = now.sums.find(name); found != now.sums.end()) {
            ++shared;
            changed += found->second != sum ? 1 : 0;
        }
    }
    return 2 * changed > shared;
}

namespace detail {

// The last row is among them, since a row that is deleted anywhere moves that one.
void PlaceSums::add(Piece piece, std::span<ColumnEncoder const> encoders) {
    constexpr std::size_t steps = 15;
    for (std::size_t step = 0; step <= steps && rows_ > 0; ++step) {
        std::size_t const i = (rows_ - 1) * step / steps - piece.front().first;
        for (std::size_t j = 0; j < piece.size() && i < piece.front().rows; ++j) {
            Slice const& cells = piece[j];
            auto const& values = encoders[j].categories();
            if (encoders[j].takes_numbers()) {
                // Programs differ in the last digit that they save.
                sums_[j] += derive_key(step, hash_of_cell(static_cast<float>(cells[i])));
            } else if (encoders[j].report().use == ColumnReport::Use::used) {
                sums_[j] += derive_key(step, values.names[values.codes[cells.cell(i)]]);
            } else if (encoders[j].report().use == ColumnReport::Use::identifier &&
                       cells.codes != nullptr) {
                sums_[j] += derive_key(step, cells.identity(i));
            }
        }
    }
}

RowPlaces PlaceSums::finish(std::span<ColumnEncoder const> encoders, Team const& team) {
    add_up(team, sums_);
    RowPlaces places{rows_};
    for (std::size_t j = 0; j < sums_.size(); ++j) {
        if (sums_[j] != 0) {
            places.sums[encoders[j].report().name] = sums_[j];
        }
    }
    return places;
}

}  // namespace detail
}  // namespace epitome
