#include "split/job/pair_design.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "epitome/split/registry.hpp"

namespace epitome::detail {

bool can_draw_again(SplitOptions const& design, std::span<std::int32_t const> steps) {
    return !design.own_method && design.fixed.empty() && design.order.empty() &&
           has_equal_chances(design.method) &&
           (steps.empty() || design.method == nearly_random_name);
}

std::uint64_t fingerprint_of(LabelsView labels) {
    std::uint64_t sum = 0;
    for (std::size_t row = 0; row < labels.size(); ++row) {
        sum += mix_bits((row << 32) + static_cast<std::uint64_t>(labels[row]));
    }
    return sum;
}

PairDesign::PairDesign(Points points, SplitOptions const& design, LabelsView labels, Part arm,
                       std::span<std::int32_t const> steps, bool is_drawn)
    : options_(design) {
    for (Row row = 0; row < labels.size(); ++row) {
        if (labels[row] == 0 || labels[row] == arm) {
            rows_.push_back(row);
            arms_.push_back(labels[row] == 0 ? 0 : 1);
        }
    }
    points_ = gather(points, rows_);
    options_.groups = groups_ = entries_of(design.groups);
    if (!is_drawn) {
        return;
    }
    options_.shares = {design.shares.front(), design.shares[arm]};
    options_.seed = derive_key(design.seed, "effect");
    options_.execution = {.threads = 1};
    options_.strata = strata_ = entries_of(design.strata);
    options_.keys = keys_ = entries_of(design.keys);
    options_.apart = apart_ = entries_of(design.apart);
    for (auto& target : options_.targets) {
        target.values = targets_.emplace_back(entries_of(target.values));
    }
    for (Row const row : std::span(rows_).first(design.tags.columns() > 0 ? rows_.size() : 0)) {
        tags_.insert(tags_.end(), design.tags.row(row).begin(), design.tags.row(row).end());
    }
    options_.tags = {tags_.data(), rows_.size(), design.tags.columns()};
    steps_ = entries_of(steps);
    if (!steps_.empty()) {
        prepare_enrolment();
    } else if (design.method == nearly_random_name && apart_.empty() && tags_.empty()) {
        prepare_nearly_random();
    }
}

void PairDesign::prepare_enrolment() {
    coin_.emplace(points_, options_);
    auto at_first = arms_;
    for (std::size_t row = 0; row < at_first.size(); ++row) {
        at_first[row] = steps_[row] == 0 ? at_first[row] : unassigned;
    }
    if (std::ranges::count(at_first, 0) > 0 && std::ranges::count(at_first, 1) > 0) {
        first_step_ =
            std::make_unique<PairDesign>(points_, options_, at_first, 1, LabelsView(), true);
    }
}

// The draws keep the arms' real sizes. Those were drawn by lot before all else, so the test may
// take them as given.
void PairDesign::prepare_nearly_random() {
    std::size_t const treated = std::ranges::count(arms_, 1);
    sizes_ = {arms_.size() - treated, treated};
    task_ = {points_, sizes_, options_.seed, options_.effort, options_.execution};
    if (options_.counts_groups) {
        std::array<std::set<std::int32_t>, 2> held;
        for (std::size_t row = 0; row < groups_.size(); ++row) {
            held.at(arms_[row]).insert(groups_[row]);
        }
        group_table_.emplace(task_, options_, std::vector{held[0].size(), held[1].size()});
        problem_.emplace(group_table_->task(), group_table_->options());
    } else {
        problem_.emplace(task_, options_);
    }
    if (problem_->units().are_rows()) {
        prepared_.emplace(*problem_);
    }
}

Labels PairDesign::draw(std::size_t number) const {
    auto const seed = derive_key(options_.seed, number);
    if (coin_) {
        Labels labels(rows_.size(), unassigned);
        auto const first = first_step_ ? first_step_->draw(number) : Labels();
        for (std::size_t i = 0; i < first.size(); ++i) {
            labels[first_step_->rows_[i]] = first[i];
        }
        return coin_->draw(std::move(labels), seed, steps_);
    }
    if (prepared_) {
        auto labels = prepared_->draw(seed);
        return group_table_ ? group_table_->of_rows({std::move(labels), {}, {}}).labels : labels;
    }
    auto again = options_;
    again.seed = seed;
    return split(points_, again).labels;
}

}  // namespace epitome::detail
