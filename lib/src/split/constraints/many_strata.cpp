#include "split/constraints/many_strata.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "split/constraints/deal.hpp"
#include "split/constraints/random_rounding.hpp"

namespace epitome::detail {

bool has_many_strata(Problem const& problem) {
    // The error of dealing S strata one by one grows as S², and that of chance as the part's size.
    constexpr std::size_t few = 3;
    std::size_t const strata = problem.strata().count();
    return problem.units().are_rows() && strata > few &&
           strata * strata > std::ranges::min(problem.sizes());
}

Labels deal_along(Problem const& problem, std::span<Unit const> order) {
    if (!has_many_strata(problem)) {
        return problem.deal(order);
    }
    Random random(0);
    auto const quotas = draw_quotas(problem, order, random);
    std::vector<std::vector<Quota>> owed(quotas.rows());
    std::vector<double> stratum_rows(quotas.rows());
    std::vector<double> part_rows(problem.parts());
    for (std::size_t stratum = 0; stratum < quotas.rows(); ++stratum) {
        for (std::size_t part = 0; part < problem.parts(); ++part) {
            if (std::size_t const rows = quotas(stratum, part); rows > 0) {
                owed[stratum].push_back({static_cast<Part>(part), rows});
                stratum_rows[stratum] += static_cast<double>(rows);
                part_rows[part] += static_cast<double>(rows);
            }
        }
    }
    double const free_rows = std::accumulate(part_rows.begin(), part_rows.end(), 0.0);
    std::vector<double> seen_in_stratum(quotas.rows());
    std::vector<double> dealt_to_part(problem.parts());
    double seen = 0;
    Labels labels(order.size());
    for (Row const row : order) {
        labels[row] = problem.units().pin(row);
        if (labels[row] != unassigned) {
            continue;
        }
        Stratum const stratum = problem.strata().of(row);
        double const table_done = ++seen / free_rows;
        double const stratum_left = 1 - ++seen_in_stratum[stratum] / stratum_rows[stratum];
        // The row goes to the part that is furthest behind, in the table and its stratum together.
        auto const behind = std::ranges::max_element(owed[stratum], {}, [&](Quota quota) {
            return table_done * part_rows[quota.part] - dealt_to_part[quota.part] +
                   static_cast<double>(quota.rows) -
                   stratum_left * static_cast<double>(quotas(stratum, quota.part));
        });
        labels[row] = behind->part;
        ++dealt_to_part[behind->part];
        if (--behind->rows == 0) {
            owed[stratum].erase(behind);
        }
    }
    return labels;
}

}  // namespace epitome::detail
