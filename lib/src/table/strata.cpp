#include "table/strata.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "core/key_index.hpp"
#include "core/text.hpp"
#include "sharing/combine.hpp"
#include "sharing/sorted_values.hpp"

namespace epitome::detail {
namespace {

constexpr std::size_t fewest_rows_in_quantile = 10;

std::vector<double> quantile_cuts(TypedTable const& table, std::size_t column,
                                  std::size_t present) {
    // Counts that divide 20 let halves, fifths and tenths of the values be whole strata.
    constexpr std::size_t most_quantiles = 20;
    std::size_t quantiles = std::min(present / fewest_rows_in_quantile, most_quantiles);
    while (most_quantiles % quantiles != 0) {
        --quantiles;
    }
    SortedValues values(table.streaming());
    table.for_each([&](Piece piece) {
        for (std::size_t i = 0; i < piece[column].rows; ++i) {
            if (!piece[column].is_missing(i)) {
                values.add(piece[column][i]);
            }
        }
    });
    std::vector<std::size_t> places;
    for (std::size_t range = 1; range < quantiles; ++range) {
        places.push_back((range * present - 1) / quantiles);
    }
    std::vector<double> cuts;
    for (auto const& run : values.at(places)) {
        cuts.push_back(run.value);
    }
    return cuts;
}

}  // namespace

bool takes_quantiles(Column::Kind kind, std::size_t present, std::size_t alone) {
    return kind != Column::Kind::text && 2 * alone > present &&
           present >= 2 * fewest_rows_in_quantile;
}

StratumCoder::StratumCoder(TypedTable const& table, std::span<ColumnEncoder const> encoders,
                           std::vector<Message>& warnings) {
    double possible = 1;
    for (std::size_t j = 0; j < encoders.size(); ++j) {
        if (!table.roles()[j].is_stratum) {
            continue;
        }
        auto const& values = encoders[j].categories();
        Source source{j, &values};
        auto const& sampled = table.counts(j);
        std::size_t const present =
            sampled.levels > 0 ? sampled.present : table.rows() - values.missing();
        std::size_t const alone =
            sampled.levels > 0
                ? sampled.alone
                : std::count(values.counts.end() - values.levels(), values.counts.end(), 1);
        if (takes_quantiles(table.cells(j).kind, present, alone)) {
            source.cuts = quantile_cuts(table, j, present);
            warnings.emplace_back(fmt::format(
                "{} has a value of its own in most rows, so its strata are {} quantile ranges",
                excerpt(table.cells(j).name), source.cuts.size() + 1));
        }
        possible *= static_cast<double>(source.codes());
        sources_.push_back(std::move(source));
    }
    if (sources_.empty()) {
        return;
    }
    if (possible > 0x1p63) {
        throw InputError("the columns of " + mention("stratify") + " have too many combinations");
    }
    KeyIndex index;
    std::vector<std::size_t> own;
    table.for_each([&](Piece piece) {
        for (std::size_t row = 0; row < piece.front().rows; ++row) {
            auto const number = index.number_of(combination_at(piece, row));
            own.resize(index.keys().size());
            ++own[number];
        }
    });
    std::map<std::uint64_t, std::size_t> counts;
    for (std::size_t number = 0; number < own.size(); ++number) {
        counts[index.keys()[number]] = own[number];
    }
    combine(table.streaming().team, counts, [](auto& into, auto const& other) {
        for (auto const& [combination, rows] : other) {
            into[combination] += rows;
        }
    });
    for (auto const& [combination, rows] : counts) {
        combinations_.push_back(combination);
        rows_.push_back(rows);
    }
}

std::uint64_t StratumCoder::combination_at(Piece piece, std::size_t row) const {
    std::uint64_t combination = 0;
    for (Source const& source : sources_) {
        Slice const& cells = piece[source.column];
        combination *= source.codes();
        if (source.cuts.empty()) {
            combination += source.values->codes[cells.cell(row)];
        } else if (!cells.is_missing(row)) {
            combination +=
                1 + (std::ranges::lower_bound(source.cuts, cells[row]) - source.cuts.begin());
        }
    }
    return combination;
}

void StratumCoder::write(Piece piece, std::span<std::int32_t> strata) const {
    bool const are_dense = combinations_.back() + 1 == combinations_.size();
    for (std::size_t row = 0; row < piece.front().rows; ++row) {
        auto const combination = combination_at(piece, row);
        strata[row] = static_cast<std::int32_t>(
            are_dense
                ? combination
                : std::ranges::lower_bound(combinations_, combination) - combinations_.begin());
    }
}

std::string StratumCoder::name_of(std::size_t stratum) const {
    std::string name;
    auto combination = combinations_[stratum];
    for (auto source = sources_.rbegin(); source != sources_.rend(); ++source) {
        std::size_t const code = combination % source->codes();
        combination /= source->codes();
        auto const own = source->cuts.empty() ? source->values->names[code]
                         : code == 0          ? ""
                                              : fmt::format("range {}", code);
        name = source == sources_.rbegin() ? own : fmt::format("{}/{}", own, name);
    }
    return name;
}

}  // namespace epitome::detail

std::vector<std::int32_t> epitome::strata_of(Table const& column, std::vector<Message>& warnings) {
    detail::HeldTable const table(column, {.ignore = {"1"}, .stratify = "1"});
    std::array const encoder = {
        detail::ColumnEncoder(column[0], 0, table.roles()[0], table.rows())};
    std::vector<std::int32_t> strata(table.rows());
    detail::StratumCoder(table, encoder, warnings)
        .write(std::array{detail::slice_of(column[0])}, strata);
    return strata;
}
