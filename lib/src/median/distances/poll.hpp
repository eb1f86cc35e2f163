#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/parallel.hpp"
#include "core/ragged.hpp"
#include "epitome/core/matrix.hpp"
#include "epitome/median/correspondence.hpp"
#include "median/search/objective.hpp"

namespace epitome::detail {

/// For each of several questions, such as "where does this source go?", the weight of the inputs
/// behind each answer that was given. `unmatched` is an answer like any other.
class Poll {
public:
    struct Entry {
        Element answer;
        std::int32_t votes;
    };

    /// Row k of `answers` belongs to input k, and each answer is below `choices`.
    Poll(Objective const& objective, MatrixView<Element> answers, std::size_t choices,
         Execution const& execution);

    /// The inputs' images, per source.
    Poll(Objective const& objective, Execution const& execution)
        : Poll(objective, objective.inputs().images(), objective.inputs().targets(), execution) {}

    [[nodiscard]] std::size_t questions() const { return entries_.rows(); }
    [[nodiscard]] std::size_t size() const { return entries_.values().size(); }
    [[nodiscard]] std::span<Entry const> operator[](std::size_t question) const {
        return entries_[question];
    }
    [[nodiscard]] Weight votes(std::size_t question, Element answer) const;

private:
    Ragged<Entry> entries_;
};

/// Reports progress now and then, in a loop that does little for each of `count` items.
inline void report_item(Execution const& execution, std::size_t item, std::size_t count) {
    constexpr std::size_t items_between_reports = 64;
    if (item % items_between_reports == 0) {
        report_progress(execution, static_cast<double>(item) / static_cast<double>(count));
    }
}

}  // namespace epitome::detail
