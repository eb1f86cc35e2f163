#include "sample/pivotal.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace epitome::detail {
namespace {

double fraction_of(double amount) {
    return amount - std::floor(amount);
}

class Rounder {
public:
    Rounder(Points points, Random& random, std::span<double> amounts)
        : points_(points), random_(random), amounts_(amounts) {}

    /// Rearranges the rows, and rounds them all but the one that it returns.
    Row round_all_but_one(std::span<Row> rows) {
        if (rows.size() == 1) {
            return rows.front();
        }
        if (rows.size() > 2 && points_.columns() > 0) {
            halve(rows);
        }
        Row const first = round_all_but_one(rows.first(rows.size() / 2));
        return meet(first, round_all_but_one(rows.subspan(rows.size() / 2)));
    }

    /// Takes away the error of floating-point sums, where the row's amount should be whole.
    void clean(Row row) {
        constexpr double dust = 1e-6;
        double const whole = std::round(amounts_[row]);
        amounts_[row] = std::abs(amounts_[row] - whole) < dust ? whole : amounts_[row];
    }

private:
    Row meet(Row carrier, Row other) {
        double const own = fraction_of(amounts_[carrier]);
        double const sum = own + fraction_of(amounts_[other]);
        if (own == 0 || sum == own) {
            return own == 0 ? other : carrier;
        }
        double const whole = sum < 1 ? 0 : 1;
        if (random_.uniform() >= (sum < 1 ? own / sum : (1 - own) / (2 - sum))) {
            std::swap(carrier, other);
        }
        amounts_[carrier] = std::floor(amounts_[carrier]) + (sum - whole);
        amounts_[other] = std::floor(amounts_[other]) + whole;
        return carrier;
    }

    [[nodiscard]] float height_of(Row row) const {
        return std::inner_product(direction_.begin(), direction_.end(), points_.row(row).begin(),
                                  0.0F);
    }

    /// Turns `direction_` to where the rows spread most, by power iteration on a few of them.
    void aim_along(std::span<Row const> rows) {
        constexpr std::size_t most_rows = 16;
        constexpr int rounds = 2;
        rows = rows.first(std::min(rows.size(), most_rows));
        direction_.resize(points_.columns());
        std::ranges::generate(direction_, [&] { return random_.uniform() - 0.5; });
        for (int round = 0; round < rounds; ++round) {
            heights_.resize(rows.size());
            std::ranges::transform(rows, heights_.begin(), [&](Row row) { return height_of(row); });
            auto const count = static_cast<float>(rows.size());
            float const mean = std::accumulate(heights_.begin(), heights_.end(), 0.0F) / count;
            auto const above = std::ranges::count_if(heights_, [&](float h) { return h > mean; });
            std::ranges::fill(direction_, 0);
            for (std::size_t i = 0; i < rows.size(); ++i) {
                float const side = (heights_[i] > mean ? 1 : 0) - static_cast<float>(above) / count;
                std::ranges::transform(direction_, points_.row(rows[i]), direction_.begin(),
                                       [&](float sum, float x) { return sum + side * x; });
            }
        }
    }

    /// Moves the lower half to the front. Each half keeps its order, which is a shuffle.
    void halve(std::span<Row> rows) {
        aim_along(rows);
        places_.resize(rows.size());
        for (Row i = 0; i < rows.size(); ++i) {
            places_[i] = {height_of(rows[i]), i};
        }
        auto const middle = places_.begin() + std::ssize(rows) / 2;
        std::ranges::nth_element(places_, middle);
        is_low_.assign(rows.size(), 0);
        std::for_each(places_.begin(), middle, [&](auto place) { is_low_[place.second] = 1; });
        before_.assign(rows.begin(), rows.end());
        std::size_t low = 0;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            rows[is_low_[i] != 0 ? low : rows.size() / 2 + i - low] = before_[i];
            low += is_low_[i];
        }
    }

    Points points_;
    Random& random_;
    std::span<double> amounts_;
    std::vector<float> direction_;
    std::vector<float> heights_;
    std::vector<std::pair<float, Row>> places_;
    std::vector<std::uint8_t> is_low_;
    std::vector<Row> before_;
};

}  // namespace

std::vector<Row> round_nearby(Points points, std::span<std::int32_t const> strata, Random& random,
                              std::span<double> amounts) {
    std::vector<Row> order(amounts.size());
    std::iota(order.begin(), order.end(), 0);
    random.shuffle(order);
    auto const stratum_of = [&](Row row) { return strata.empty() ? 0 : strata[row]; };
    if (!strata.empty()) {
        std::ranges::stable_sort(order, {}, stratum_of);
    }
    Rounder rounder(points, random, amounts);
    std::vector<Row> carriers;
    for (auto first = order.begin(); first != order.end();) {
        auto const last = std::ranges::upper_bound(order, stratum_of(*first), {}, stratum_of);
        carriers.push_back(rounder.round_all_but_one({std::exchange(first, last), last}));
        rounder.clean(carriers.back());
    }
    if (!carriers.empty()) {
        random.shuffle(carriers);
        Row const last = rounder.round_all_but_one(carriers);
        rounder.clean(last);
        amounts[last] = std::floor(amounts[last] + random.uniform());
    }
    return order;
}

}  // namespace epitome::detail
