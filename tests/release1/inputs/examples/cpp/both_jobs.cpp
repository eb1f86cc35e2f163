/// A median and a split, through the library's two entry points.
#include <iostream>

#include <epitome/core/random.hpp>
#include <epitome/median/median.hpp>
#include <epitome/split/score.hpp>
#include <epitome/split/split.hpp>

namespace {

void find_median() {
    auto const inputs = epitome::CorrespondenceSet::from_rows({
        {0, 1, 2, 3},
        {1, 0, 2, 3},
        {0, 1, 3, epitome::unmatched},
    });
    auto const result = epitome::median(inputs, {.distance = "hamming"});
    std::cout << "SOD " << result.sod << (result.optimal ? ", optimal\n" : "\n");
}

void split_points() {
    epitome::Matrix<float> points(1000, 3);
    epitome::Random random(1);
    for (float& value : points.values()) {
        value = static_cast<float>(random.normal());
    }
    auto const parts = epitome::split(points, {.shares = {80, 20}});
    auto const score = epitome::score(points, parts.labels);
    std::cout << "sizes " << parts.sizes[0] << " and " << parts.sizes[1] << ", energy ratio "
              << score.at("energy_ratio").value << '\n';
}

}  // namespace

int main() {
    find_median();
    split_points();
}
