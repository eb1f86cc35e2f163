#include "table/strata.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "table/categories.hpp"

namespace epitome {

ColumnStrata strata_of(Column const& column) {
    constexpr std::size_t fewest_rows = 10;
    constexpr std::size_t most_quantiles = 20;
    auto values = categories_of(column);
    auto const present = column.rows() - values.missing();
    auto const first = values.has_missing ? 1 : 0;
    std::size_t const alone = std::count(values.counts.begin() + first, values.counts.end(), 1);
    if (column.kind == Column::Kind::text || 2 * alone <= present || present < 2 * fewest_rows) {
        return {std::move(values.codes), {}};
    }
    if (!column.codes.empty()) {
        // Its categories are in the order of their spellings.
        return strata_of({column.name, column.kind, column.numbers});
    }
    // Counts that divide 20 let halves, fifths and tenths of the values be whole strata.
    std::size_t quantiles = std::min(present / fewest_rows, most_quantiles);
    while (most_quantiles % quantiles != 0) {
        --quantiles;
    }
    std::vector<std::int32_t> stratum_of(values.counts.size());
    for (std::size_t value = first, below = 0; value < stratum_of.size(); ++value) {
        stratum_of[value] = first + static_cast<std::int32_t>(below * quantiles / present);
        below += values.counts[value];
    }
    for (auto& code : values.codes) {
        code = stratum_of[code];
    }
    return {
        std::move(values.codes),
        fmt::format("{} has a value of its own in most rows, so its strata are {} quantile ranges",
                    excerpt(column.name), quantiles)};
}

}  // namespace epitome
