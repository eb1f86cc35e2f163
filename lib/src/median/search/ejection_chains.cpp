#include "median/search/ejection_chains.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "correspondence/inverse.hpp"
#include "median/search/blocks.hpp"

namespace epitome::detail {
namespace {

/// How many ways to go on a chain tries after each ejection.
constexpr std::array<std::size_t, 12> breadths = {5, 3, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1};

/// How many targets that are not its candidates the first source of a chain tries.
constexpr std::size_t other_targets_tried = 12;

/// Less may be rounding, and a descent that took it might never end.
double least_gain(PairGains::Traits const& traits) {
    return rounding_tolerance * traits.scale;
}

struct Step {
    Element target;
    double own_gain;
    double gain;  ///< Of the whole chain, once the target's owner is ejected.
};

/// The most promising steps of those offered, the best first.
class BestSteps {
public:
    explicit BestSteps(std::size_t capacity) : capacity_(capacity) {}

    void offer(Step const& step) {
        if (size_ == capacity_ && step.gain <= steps_[size_ - 1].gain) {
            return;
        }
        size_ = std::min(size_ + 1, capacity_);
        std::size_t place = size_ - 1;
        for (; place > 0 && steps_[place - 1].gain < step.gain; --place) {
            steps_[place] = steps_[place - 1];
        }
        steps_[place] = step;
    }

    [[nodiscard]] std::span<Step const> steps() const { return {steps_.data(), size_}; }

private:
    std::array<Step, breadths.front()> steps_;
    std::size_t size_ = 0;
    std::size_t capacity_;
};

class Descent {
public:
    Descent(CorrespondenceSet const& inputs, PairGains const& gains,
            PairGains::Traits const& traits, Correspondence& images, Random& random)
        : gains_(gains),
          least_gain_(least_gain(traits)),
          others_may_help_(traits.others_may_help),
          may_unmatch_(!inputs.all_permutations()),
          random_(random),
          images_(images),
          owners_(inverse(images, inputs.targets())),
          own_gains_(images.size()),
          visits_(inputs.targets()) {
        for (Element const source : owners_) {
            if (source != unmatched) {
                own_gains_[source] = gains.own_gain(source, images[source]);
            }
        }
    }

    /// Makes the first chain from `source` that gains, if there is one.
    bool improve(Element source) {
        ++chain_;
        vacated_ = images_[source];
        if (vacated_ == unmatched) {
            return settle(source, 0, 0);
        }
        double const own_gain = own_gains_[source];
        double const loss = held_gain(source);
        images_[source] = owners_[vacated_] = unmatched;
        if (settle(source, -loss, 0)) {
            return true;
        }
        match(source, vacated_, own_gain);
        return false;
    }

private:
    /// The greatest gain with which the current chain has taken a target.
    struct Visit {
        std::size_t chain = 0;
        double gain = 0;
    };

    [[nodiscard]] double held_gain(Element source) const {
        return own_gains_[source] + gains_.joint_gain(images_, source, images_[source]);
    }

    void match(Element source, Element target, double own_gain) {
        images_[source] = target;
        owners_[target] = source;
        own_gains_[source] = own_gain;
    }

    /// Finds a place for an ejected source, such that the chain gains, or leaves all as it was.
    bool settle(Element source, double gain, std::size_t depth) {
        if (may_unmatch_ && gain > least_gain_) {
            return true;
        }
        if (depth > 0 && vacated_ != unmatched) {
            double const own_gain = gains_.own_gain(source, vacated_);
            if (gain + own_gain + gains_.joint_gain(images_, source, vacated_) > least_gain_) {
                match(source, vacated_, own_gain);
                return true;
            }
        }
        if (depth == breadths.size()) {
            return false;
        }
        BestSteps const best = best_steps(source, gain, depth);
        return std::ranges::any_of(best.steps(),
                                   [&](Step const& step) { return take(source, step, depth); });
    }

    bool take(Element source, Step const& step, std::size_t depth) {
        Element const owner = owners_[step.target];
        match(source, step.target, step.own_gain);
        if (owner == unmatched) {
            return true;
        }
        visits_[step.target] = {chain_, step.gain};
        double const owners_gain = own_gains_[owner];
        images_[owner] = unmatched;
        if (settle(owner, step.gain, depth + 1)) {
            return true;
        }
        images_[source] = unmatched;
        match(owner, step.target, owners_gain);
        return false;
    }

    BestSteps best_steps(Element source, double gain, std::size_t depth) {
        BestSteps best(breadths[depth]);
        auto const consider = [&](PairGains::Candidate const& candidate) {
            auto const [target, own_gain, joint_ceiling] = candidate;
            if (gain + own_gain + joint_ceiling <= least_gain_ || target == vacated_) {
                return;
            }
            double const taken = gain + own_gain + gains_.joint_gain(images_, source, target);
            if (taken <= least_gain_) {
                return;
            }
            double const left =
                taken - (owners_[target] == unmatched ? 0 : held_gain(owners_[target]));
            if (visits_[target].chain != chain_ || left > visits_[target].gain + least_gain_) {
                best.offer({target, own_gain, left});
            }
        };
        for (auto const& candidate : gains_.candidates(source, least_gain_ - gain, scratch_)) {
            consider(candidate);
        }
        if (depth == 0 && others_may_help_) {
            std::size_t const first = random_.below(owners_.size());
            for (std::size_t i = 0; i < std::min(other_targets_tried, owners_.size()); ++i) {
                auto const target = static_cast<Element>((first + i) % owners_.size());
                consider({target, gains_.own_gain(source, target)});
            }
        }
        return best;
    }

    PairGains const& gains_;
    double least_gain_;
    bool others_may_help_;
    bool may_unmatch_;
    Random& random_;
    Correspondence& images_;
    Correspondence owners_;
    std::vector<double> own_gains_;  ///< Per matched source, of its pair.
    std::vector<Visit> visits_;
    std::vector<PairGains::Candidate> scratch_;
    std::size_t chain_ = 0;
    Element vacated_ = unmatched;  ///< The target that the chain's first source gave up.
};

class EjectionChains final : public LocalSearch {
public:
    EjectionChains(Objective const& objective, std::unique_ptr<PairGains> gains)
        : objective_(objective), gains_(std::move(gains)), traits_(gains_->traits()) {}

    void descend(Correspondence& member, Random& random, Budget& budget) const override {
        // Among many sources, the last passes would cost as much as the first and gain very little.
        std::size_t const least_chains_a_pass = 1 + member.size() / 200;
        std::size_t const sources_between_checks = traits_.cost > 1 ? 1 : 8;
        Descent descent(objective_.inputs(), *gains_, traits_, member, random);
        std::size_t source = random.below(member.size());
        for (std::size_t chains = least_chains_a_pass; chains >= least_chains_a_pass;) {
            chains = 0;
            for (std::size_t tried = 1; tried <= member.size(); ++tried) {
                chains += descent.improve(static_cast<Element>(source)) ? 1 : 0;
                source = source + 1 < member.size() ? source + 1 : 0;
                if (tried % sources_between_checks == 0 && budget.spent()) {
                    return;
                }
            }
        }
    }

    void mutate(Correspondence& member, Random& random) const override {
        move_at_random(member, objective_, random);
    }

    void absorb(Correspondence& member, CorrespondenceView donor) const override {
        Correspondence const before = member;
        Blocks const blocks = differing_blocks(member, donor, objective_.inputs().targets());
        for (std::size_t i = 0; i < blocks.rows(); ++i) {
            double const held = rebuild(member, blocks[i], before);
            if (rebuild(member, blocks[i], donor) <= held + least_gain(traits_)) {
                rebuild(member, blocks[i], before);
            }
        }
    }

    double pass_cost() const override {
        return traits_.cost * static_cast<double>(traits_.candidates);
    }

    bool has_deep_traps() const override { return traits_.second_order; }

private:
    /// Gives the block its images in `parent`, and returns what they gain.
    double rebuild(Correspondence& member, std::span<Element const> block,
                   CorrespondenceView parent) const {
        for (Element const source : block) {
            member[source] = unmatched;
        }
        double gain = 0;
        for (Element const source : block) {
            if (Element const target = parent[source]; target != unmatched) {
                gain +=
                    gains_->own_gain(source, target) + gains_->joint_gain(member, source, target);
                member[source] = target;
            }
        }
        return gain;
    }

    Objective const& objective_;
    std::unique_ptr<PairGains> gains_;
    PairGains::Traits traits_;
};

}  // namespace

std::unique_ptr<LocalSearch> ejection_chains(Objective const& objective,
                                             std::unique_ptr<PairGains> gains) {
    return std::make_unique<EjectionChains>(objective, std::move(gains));
}

}  // namespace epitome::detail
