/// The rows of a trial's first arm and one other, and the design that allocates just these again.
///
/// With two arms this is the trial's own design. With more, it stands for that design given the
/// rows of the other arms: exactly for a shuffle, and nearly so for the others.
#pragma once

#include <memory>
#include <optional>

#include "split/methods/design/biased_coin.hpp"
#include "split/methods/design/group_table.hpp"
#include "split/methods/nearly_random.hpp"

namespace epitome::detail {

/// Whether the design is a draw with equal chances, in one step or in known `steps`.
[[nodiscard]] bool can_draw_again(SplitOptions const& design, std::span<std::int32_t const> steps);

[[nodiscard]] std::uint64_t fingerprint_of(LabelsView labels);

class PairDesign {
public:
    /// Copies what it needs. `steps` is empty, or has the step at which each row enrolled. `draw`
    /// may be called only if `is_drawn`.
    PairDesign(Points points, SplitOptions const& design, LabelsView labels, Part arm,
               std::span<std::int32_t const> steps, bool is_drawn);

    PairDesign(PairDesign const&) = delete;
    PairDesign& operator=(PairDesign const&) = delete;

    [[nodiscard]] Points points() const { return points_; }
    [[nodiscard]] std::span<std::int32_t const> groups() const { return groups_; }
    /// 0 for each row of the first arm, and 1 for the other's.
    [[nodiscard]] LabelsView arms() const { return arms_; }

    /// The entries for these rows of a list for all the trial's, which may be empty.
    template <class T>
    [[nodiscard]] std::vector<T> entries_of(std::span<T const> all) const {
        std::vector<T> own;
        for (Row const row : std::span(rows_).first(all.empty() ? 0 : rows_.size())) {
            own.push_back(all[row]);
        }
        return own;
    }

    /// The allocation with this number. Threads may call it at once.
    [[nodiscard]] Labels draw(std::size_t number) const;

private:
    void prepare_enrolment();
    void prepare_nearly_random();

    std::vector<Row> rows_;
    Matrix<float> points_;
    Labels arms_;
    std::vector<std::int32_t> groups_;
    std::vector<std::int32_t> strata_;
    std::vector<std::int32_t> apart_;
    std::vector<std::int32_t> steps_;
    std::vector<std::uint64_t> keys_;
    std::vector<std::vector<double>> targets_;
    std::vector<std::uint8_t> tags_;
    SplitOptions options_;

    // An enrolment: its first step, if that filled both arms, and the coin for the other rows.
    std::unique_ptr<PairDesign> first_step_;
    std::optional<BiasedCoin> coin_;

    // The design `nearly-random`, which saves most of its time by keeping its features.
    std::vector<std::size_t> sizes_;
    SplitTask task_;
    std::optional<GroupTable> group_table_;
    std::optional<Problem> problem_;
    std::optional<NearlyRandom> prepared_;
};

}  // namespace epitome::detail
