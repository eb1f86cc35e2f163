#include "split/pieces/piece_encoder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "score/copies.hpp"
#include "split/job/targets.hpp"
#include "split/pieces/combine.hpp"
#include "table/encoding_plan.hpp"

namespace epitome::detail {
namespace {

Slice slice_of(TypedPiece const& piece, std::size_t column) {
    return {piece.numbers[column].data(), 1, piece.first_row, piece.rows};
}

void refuse_many_strata(std::size_t count) {
    if (count > most_strata_in_regions) {
        throw NeedsWholeTable(fmt::format("there are over {} strata", most_strata_in_regions));
    }
}

}  // namespace

struct PieceEncoder::Survey {
    std::vector<NumberSurvey> numbers;
    std::map<std::uint64_t, std::size_t> rows_by_stratum;
    std::vector<std::vector<double>> target_samples;  ///< By column.
    std::vector<std::size_t> missing_targets;

    auto fields() { return std::tie(numbers, rows_by_stratum, target_samples, missing_targets); }

    void note_targets(TypedPiece const& piece, std::size_t j, std::string const& name,
                      std::size_t stride) {
        for (std::size_t i = 0; i < piece.numbers[j].size(); ++i) {
            double const value = piece.numbers[j][i];
            if (std::isinf(value)) {
                throw infinite_target(piece.first_row + i, name);
            }
            if (std::isnan(value)) {
                ++missing_targets[j];
            } else if ((piece.first_row + i) % stride == 0) {
                target_samples[j].push_back(value);
            }
        }
    }

    void merge(Survey const& other) {
        for (std::size_t j = 0; j < numbers.size(); ++j) {
            numbers[j].summary.merge_range(other.numbers[j].summary);
            numbers[j].extremes.merge(other.numbers[j].extremes);
            numbers[j].may_be_index = numbers[j].may_be_index && other.numbers[j].may_be_index;
            auto const& more = other.target_samples[j];
            target_samples[j].insert(target_samples[j].end(), more.begin(), more.end());
            missing_targets[j] += other.missing_targets[j];
        }
        for (auto const& [key, rows] : other.rows_by_stratum) {
            rows_by_stratum[key] += rows;
        }
        refuse_many_strata(rows_by_stratum.size());
    }
};

PieceEncoder::PieceEncoder(TypedPieces const& pieces, Selection const& selection, Team const& team,
                           std::vector<Message>& warnings)
    : pieces_(pieces) {
    auto const& roles = pieces.roles();
    check_table_size(pieces.rows(), roles.size());
    Table columns;
    for (std::size_t j = 0; j < roles.size(); ++j) {
        auto const& digest = pieces.digests()[j];
        encoders_.emplace_back(digest.cells, j, roles[j], pieces.rows(), digest.counts);
        columns.push_back({.name = digest.cells.name,
                           .kind = digest.cells.kind,
                           .warning = digest.cells.warning,
                           .cure = digest.cells.cure});
    }
    choose_strata();
    auto survey = take_survey(team);
    for (auto const& [key, rows] : survey.rows_by_stratum) {
        stratum_keys_.push_back(key);
        stratum_rows_.push_back(rows);
    }
    stratum_rows_.resize(std::max<std::size_t>(stratum_rows_.size(), 1), pieces.rows());
    choose_targets(survey, warnings);
    add_up_sums(team);
    starts_ =
        plan_encoding(encoders_, columns, roles, pieces.rows(), selection, outline_, warnings);
    format_ = {outline_.features.size(), targets_.size(), !selection.group.empty(),
               !stratum_columns_.empty()};
}

void PieceEncoder::choose_strata() {
    double keys = 1;
    for (std::size_t j = 0; j < encoders_.size(); ++j) {
        if (!pieces_.roles()[j].is_stratum) {
            continue;
        }
        auto const& digest = pieces_.digests()[j];
        auto const& values = encoders_[j].categories();
        keys *= static_cast<double>(values.counts.size());
        // `strata_of` takes quantiles only where most rows have a value of their own.
        bool const may_take_quantiles = digest.cells.kind != Column::Kind::text &&
                                        2 * values.levels() > pieces_.rows() - values.missing();
        if (!digest.is_complete || may_take_quantiles || keys > 0x1p63) {
            throw NeedsWholeTable(fmt::format("column {} has too many values for ",
                                              excerpt(encoders_[j].report().name)) +
                                  mention("stratify"));
        }
        stratum_columns_.push_back(j);
    }
}

std::uint64_t PieceEncoder::stratum_key(TypedPiece const& piece, std::size_t row) const {
    std::uint64_t key = 0;
    for (std::size_t const j : stratum_columns_) {
        auto const& values = encoders_[j].categories();
        key = key * values.counts.size() + values.codes[piece.distinct[j][row]];
    }
    return key;
}

std::string PieceEncoder::name_of_stratum(std::size_t stratum) const {
    std::string name;
    auto key = stratum_keys_[stratum];
    for (auto j = stratum_columns_.rbegin(); j != stratum_columns_.rend(); ++j) {
        auto const& names = encoders_[*j].categories().names;
        name.insert(0, names[key % names.size()] + (j == stratum_columns_.rbegin() ? "" : "/"));
        key /= names.size();
    }
    return name;
}

PieceEncoder::Survey PieceEncoder::take_survey(Team const& team) {
    Survey survey;
    survey.target_samples.resize(encoders_.size());
    survey.missing_targets.resize(encoders_.size());
    pieces_.for_each([&](TypedPiece const& piece) {
        for (std::size_t j = 0; j < encoders_.size(); ++j) {
            encoders_[j].survey(slice_of(piece, j));
            if (pieces_.roles()[j].is_target && !pieces_.roles()[j].is_categorical) {
                survey.note_targets(piece, j, encoders_[j].report().name,
                                    stride_for_median(pieces_.rows()));
            }
        }
        for (std::size_t row = 0; !stratum_columns_.empty() && row < piece.rows; ++row) {
            ++survey.rows_by_stratum[stratum_key(piece, row)];
        }
        refuse_many_strata(survey.rows_by_stratum.size());
    });
    for (auto& encoder : encoders_) {
        survey.numbers.push_back(encoder.numbers());
    }
    combine(team, survey);
    for (std::size_t j = 0; j < encoders_.size(); ++j) {
        encoders_[j].numbers() = survey.numbers[j];
    }
    return survey;
}

void PieceEncoder::add_up_sums(Team const& team) {
    pieces_.for_each([&](TypedPiece const& piece) {
        for (std::size_t j = 0; j < encoders_.size(); ++j) {
            encoders_[j].accumulate(slice_of(piece, j));
        }
    });
    std::vector<NumberSummary> sums;
    sums.reserve(encoders_.size());
    for (auto& encoder : encoders_) {
        sums.push_back(encoder.numbers().summary);
    }
    combine(team, sums, [](auto& into, auto const& other) {
        for (std::size_t j = 0; j < into.size(); ++j) {
            into[j].merge_sums(other[j]);
        }
    });
    for (std::size_t j = 0; j < encoders_.size(); ++j) {
        encoders_[j].numbers().summary = sums[j];
    }
}

void PieceEncoder::choose_targets(Survey& survey, std::vector<Message>& warnings) {
    for (std::size_t j = 0; j < encoders_.size(); ++j) {
        auto const& role = pieces_.roles()[j];
        if (!role.is_target) {
            continue;
        }
        auto const& digest = pieces_.digests()[j];
        auto const& name = encoders_[j].report().name;
        if (holds_categories(digest.cells, role.is_categorical, warnings)) {
            if (!digest.is_complete) {
                throw NeedsWholeTable(fmt::format("the target {} has over {} classes",
                                                  excerpt(name), LevelColumn::most_levels));
            }
            sources_.push_back({j, categories_of(digest.cells).codes});
            targets_.push_back({{}, true});
            continue;
        }
        double const median = median_of(std::move(survey.target_samples[j]));
        if (survey.missing_targets[j] > 0) {
            warnings.emplace_back(missing_target_warning(name, survey.missing_targets[j]));
        }
        auto values = digest.cells.numbers;
        std::ranges::replace_if(
            values, [](double x) { return std::isnan(x); }, median);
        for (bool const has_classes : readings_of_target(values, pieces_.rows())) {
            sources_.push_back({j, {}, median});
            targets_.push_back({{}, has_classes});
        }
    }
}

void PieceEncoder::encode_column(TypedPiece const& piece, std::size_t j, std::span<Row const> rows,
                                 RowBatch& batch) const {
    auto const numbers = entries_at<double>(piece.numbers[j], rows);
    auto const distinct = entries_at<std::int32_t>(piece.distinct[j], rows);
    encoders_[j].write({numbers.data(), 1, 0, rows.size(), distinct.data()}, batch.points,
                       starts_[j]);
    auto const& codes = pieces_.digests()[j].cells.codes;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        add_cell(batch.fingerprints[i], numbers.empty() ? codes[distinct[i]] : numbers[i]);
    }
}

RowBatch PieceEncoder::encode(TypedPiece const& piece, std::span<Row const> rows) const {
    auto batch = format_.batch_of(rows.size());
    for (std::size_t j = 0; j < encoders_.size(); ++j) {
        if (!encoders_[j].features().empty()) {
            encode_column(piece, j, rows, batch);
        }
    }
    batch.group_keys = entries_at<std::uint64_t>(piece.group_keys, rows);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        batch.numbers[i] = static_cast<Row>(piece.first_row + rows[i]);
        if (format_.has_strata) {
            auto const key = std::ranges::lower_bound(stratum_keys_, stratum_key(piece, rows[i]));
            batch.strata[i] = static_cast<std::int32_t>(key - stratum_keys_.begin());
        }
        for (std::size_t t = 0; t < sources_.size(); ++t) {
            auto const& [j, codes, median] = sources_[t];
            double const value =
                codes.empty() ? piece.numbers[j][rows[i]] : codes[piece.distinct[j][rows[i]]];
            batch.targets[t][i] = std::isnan(value) ? median : value;
        }
    }
    return batch;
}

void PieceEncoder::for_each(bool is_sample, std::function<void(RowBatch const&)> const& visit,
                            Execution const& execution) const {
    std::size_t const rows_per_batch = 16 + (1 << 16) / (format_.features + 1);
    std::vector<Row> rows;
    auto const encode_piece = [&](TypedPiece const& piece) {
        for (Row row = 0; row < piece.rows; ++row) {
            if (!is_sample || RegionSample::takes(piece.first_row + row, format_.features)) {
                rows.push_back(row);
            }
            if (rows.size() == rows_per_batch || (row + 1 == piece.rows && !rows.empty())) {
                visit(encode(piece, rows));
                rows.clear();
            }
        }
    };
    pieces_.for_each(encode_piece, execution);
}

}  // namespace epitome::detail
