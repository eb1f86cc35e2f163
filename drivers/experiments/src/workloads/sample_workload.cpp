/// Draws samples from a table whose outcome is known in every row, and measures their estimates.
#include <cmath>
#include <numeric>

#include "core/stopwatch.hpp"
#include "epitome/jobs/estimate_job.hpp"
#include "epitome/split/split.hpp"
#include "experiments/workload.hpp"
#include "io/read_options.hpp"
#include "settings/option_keys.hpp"
#include "workloads/stored_cells.hpp"

namespace epitome::experiments {
namespace {

class SampleInstance final : public Instance {
public:
    explicit SampleInstance(Source const& source) : seed_(source.seed) {
        survey_.outcome = source.settings.text("outcome");
        survey_.frame = stored_cells(source.data);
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
        return vector_argument(column_of(survey_.frame, survey_.outcome).numbers);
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

DataSet load_frame(Settings const& instance) {
    auto table = table_of(instance);
    std::ignore = outcomes_in(table, instance);
    DataSet data{{}, table.warnings};
    store_cells(std::move(table), data.bytes);
    return data;
}

Workload::Sizes sizes_of_frame(Settings const& instance, std::string_view data) {
    if (!instance.has("files")) {
        instance.reject("files", "a sample needs 'files', a table with an 'outcome'");
    }
    return {static_cast<std::int64_t>(stored_cells(data).rows())};
}

void check_sample(Settings const& /*instance*/, Settings const& method, std::string_view /*data*/) {
    if (request_from<SampleRequest>(method).rows.empty()) {
        method.reject("rows", "say how large the samples are to be, as with 'rows: 200'");
    }
}

double memory_of_sample(Workload::Sizes const& sizes, Settings const& /*method*/) {
    constexpr double bytes_per_row = 400;
    constexpr double for_the_slots = 1e8;
    return bytes_per_row * static_cast<double>(sizes.front()) + for_the_slots;
}

}  // namespace

/// The whole design belongs to the method, so that designs can be compared on one frame.
Workload sample_workload() {
    io::ReadOptions reading;
    SampleRequest request;
    return {
        .methods = split_method_names(),
        .keys = Keys{{"files", Scope::data, Type::paths}, {"outcome", Scope::data, Type::text}} +
                keys_of(options_of(reading), Scope::data) +
                keys_of(options_of(request) + frame_options(request.selection), Scope::method),
        .figures = {"design_effect", "plain_design_effect", "covers", "width_ratio"},
        .size_names = {"frame_rows"},
        .load = load_frame,
        .sizes = sizes_of_frame,
        .check = check_sample,
        .memory = memory_of_sample,
        .make_instance = instance_of<SampleInstance>};
}

}  // namespace epitome::experiments
