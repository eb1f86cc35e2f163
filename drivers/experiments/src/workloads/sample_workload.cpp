#include "workloads/sample_workload.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/stopwatch.hpp"
#include "epitome/jobs/estimate_job.hpp"
#include "epitome/split/split.hpp"
#include "hdf5/tables.hpp"
#include "settings/option_keys.hpp"
#include "workloads/stored_cells.hpp"

namespace epitome::experiments {
namespace {

class SampleInstance final : public Instance {
public:
    SampleInstance(std::string outcome, std::string_view data, std::uint64_t seed) : seed_(seed) {
        survey_.outcome = std::move(outcome);
        survey_.frame = stored_cells(data);
    }

    Answer solve(Settings const& method, Attempt const& attempt) override {
        Stopwatch const clock;
        draw(method, attempt.execution);
        has_drawn_ = true;
        return {{survey_.sample.rows.begin(), survey_.sample.rows.end()}, clock.seconds()};
    }

    Answer accept(Settings const& /*method*/, std::vector<std::int32_t> values,
                  Execution const& /*execution*/) override {
        has_drawn_ = false;
        return {std::move(values)};
    }

    /// Errors and widths count in those of a simple random sample's mean, of as many rows.
    std::vector<double> figures(Settings const& method, Answer const& /*answer*/,
                                Execution const& execution) override {
        // A stored answer lacks the chances, but its seed gives the same sample again.
        if (!has_drawn_) {
            draw(method, execution);
        }
        auto const& sample = survey_.sample;
        auto const outcomes = column_of(survey_.frame, survey_.outcome).numbers;
        auto const rows = static_cast<double>(outcomes.size());
        double const truth = std::accumulate(outcomes.begin(), outcomes.end(), 0.0) / rows;
        double variance = 0;
        for (double const outcome : outcomes) {
            variance += (outcome - truth) * (outcome - truth) / (rows - 1);
        }
        variance *= 1 / static_cast<double>(sample.rows.size()) - 1 / rows;
        double weights = 0;
        double weighted = 0;
        for (std::size_t i = 0; i < sample.rows.size(); ++i) {
            weights += 1 / sample.probabilities[i];
            weighted += (outcomes[sample.rows[i]] - truth) / sample.probabilities[i];
        }
        survey_.execution = execution;
        auto const found = run_estimate(survey_).whole.by_value.front();
        return {std::pow(found.mean - truth, 2) / variance,
                std::pow(weighted / weights, 2) / variance,
                found.low <= truth && truth <= found.high ? 1.0 : 0.0,
                (found.high - found.low) / (2 * 1.96 * std::sqrt(variance))};
    }

    [[nodiscard]] Argument argument(std::string_view /*name*/, Settings const& /*method*/,
                                    std::span<std::string const> /*extras*/) const override {
        return {};
    }

private:
    void draw(Settings const& method, Execution const& execution) {
        auto request = request_from<SampleRequest>(method);
        set_options(method, frame_options(request.selection));
        request.table = survey_.frame;
        request.selection.ignore.push_back(survey_.outcome);
        request.method = method.text("name");
        request.seed = seed_;
        request.execution = execution;
        survey_.sample = run_sample(request).sample;
    }

    EstimateRequest survey_;
    std::uint64_t seed_;
    bool has_drawn_ = false;
};

class SampleWorkload final : public Workload {
public:
    [[nodiscard]] std::vector<std::string> methods() const override { return split_method_names(); }

    /// The whole design belongs to the method, so that designs can be compared on one frame.
    [[nodiscard]] std::vector<Key> keys() const override {
        io::ReadOptions reading;
        SampleRequest request;
        auto all = keys_of(options_of(reading), Scope::data);
        all.insert(all.begin(),
                   {{"files", Scope::data, Type::paths}, {"outcome", Scope::data, Type::text}});
        std::ranges::move(
            keys_of(options_of(request) + frame_options(request.selection), Scope::method),
            std::back_inserter(all));
        return all;
    }

    [[nodiscard]] std::vector<std::string> figures(Settings const& /*run*/) const override {
        return {"design_effect", "plain_design_effect", "covers", "width_ratio"};
    }

    [[nodiscard]] std::vector<std::string> size_names() const override { return {"frame_rows"}; }

    [[nodiscard]] Signature signature() const override { return {}; }

    [[nodiscard]] DataSet load(Settings const& instance,
                               Execution const& /*execution*/) const override {
        io::ReadOptions reading;
        set_options(instance, options_of(reading));
        auto const table = hdf5::read_table(one_path(instance, "files").string(), reading, {});
        auto const outcome = column_of(table, instance.text("outcome"));
        if (outcome.kind != Column::Kind::number ||
            !std::ranges::all_of(outcome.numbers, [](double y) { return std::isfinite(y); })) {
            instance.reject("outcome", "the outcome must be a number in every row");
        }
        DataSet data{{}, table.warnings};
        store_cells(table, data.bytes);
        return data;
    }

    [[nodiscard]] std::vector<std::int64_t> sizes(Settings const& instance,
                                                  std::string_view data) const override {
        if (!instance.has("files")) {
            instance.reject("files", "a sample needs 'files', a table with an 'outcome'");
        }
        return {static_cast<std::int64_t>(stored_cells(data).rows())};
    }

    void check(Settings const& /*instance*/, Settings const& method,
               std::string_view /*data*/) const override {
        if (request_from<SampleRequest>(method).rows.empty()) {
            method.reject("rows", "say how large the samples are to be, as with 'rows: 200'");
        }
    }

    [[nodiscard]] double memory(std::span<std::int64_t const> sizes,
                                Settings const& /*method*/) const override {
        constexpr double bytes_per_row = 400;
        constexpr double for_the_slots = 1e8;
        return bytes_per_row * static_cast<double>(sizes.front()) + for_the_slots;
    }

    [[nodiscard]] std::unique_ptr<Instance> make_instance(Settings const& instance,
                                                          std::uint64_t seed,
                                                          std::string_view data) const override {
        return std::make_unique<SampleInstance>(instance.text("outcome"), data, seed);
    }

    [[nodiscard]] std::unique_ptr<Instance> instance_from(std::span<Numbers const> /*arrays*/,
                                                          std::uint64_t /*seed*/) const override {
        throw InputError("the sample workload has no generators");
    }
};

}  // namespace

std::unique_ptr<Workload> make_sample_workload() {
    return std::make_unique<SampleWorkload>();
}

}  // namespace epitome::experiments
