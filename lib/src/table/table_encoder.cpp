#include "table/table_encoder.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include "core/text.hpp"
#include "sharing/combine.hpp"
#include "sharing/meeting.hpp"
#include "table/encoding_plan.hpp"
#include "table/free_text.hpp"
#include "table/groups.hpp"
#include "table/places.hpp"
#include "table/repeated_ids.hpp"

namespace epitome::detail {
namespace {

std::uint64_t checksum_of(RowBatch const& batch) {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < batch.size(); ++i) {
        // A group's key does not depend on how a file spells it, but a free row's is its number.
        bool const has_group =
            !batch.groups.empty() && batch.groups[i] != derive_key(0, batch.numbers[i]);
        sum += mix_bits((batch.fingerprints.empty() ? 0 : batch.fingerprints[i]) +
                        (batch.strata.empty() ? 0 : golden_gamma * batch.strata[i]) +
                        (has_group ? batch.keys[i] : 0));
    }
    return sum;
}

}  // namespace

TableEncoder::TableEncoder(TypedTable const& table, Selection const& selection,
                           std::vector<Message>& warnings)
    : table_(table), team_(table.streaming().team) {
    auto const& roles = table.roles();
    encoders_.reserve(roles.size());
    targets_.emplace(table, warnings);
    for (std::size_t j = 0; j < roles.size(); ++j) {
        encoders_.emplace_back(table.cells(j), j, roles[j], table.rows(), table.counts(j));
    }
    find_columns();
    survey_numbers(selection.earlier_places);
    starts_ = plan_encoding(encoders_, table, selection, outline_, warnings);
    if (outline_.features.empty() && text_columns_.empty() && table.rows() > 1) {
        warnings.emplace_back("no column in use varies, so all rows count as equal");
    }
    if (group_columns_.empty()) {
        warn_of_repeated_ids(table, warnings);
    }
    strata_.emplace(table, encoders_, warnings);
    format_ = {.features = outline_.features.size(),
               .targets = targets().size(),
               .links = std::max<std::size_t>(group_columns_.size(), 1) - 1,
               .texts = text_columns_.size() * text_sketch_width,
               .has_fingerprints = !outline_.features.empty() || !text_columns_.empty(),
               .has_keys = id_column_ || !group_columns_.empty(),
               .has_groups = !group_columns_.empty(),
               .has_strata = !strata_->rows().empty(),
               .has_order = order_column_.has_value()};
    for (Feature const& feature : outline_.features) {
        spreads_.push_back(outline_.columns[feature.column].weight);
    }
    if (selection.uses_cosine && format_.features > 0) {
        cosine_.emplace(outline_);
        for_each([&](RowBatch& batch) { cosine_->measure(batch.points()); }, {}, false, {});
        spreads_ = cosine_->finish(table.rows(), table.streaming().team, outline_);
    }
}

void TableEncoder::find_columns() {
    constexpr std::size_t most_texts = 4;
    for (std::size_t j = 0; j < encoders_.size(); ++j) {
        auto const& role = table_.roles()[j];
        auto const& cells = table_.cells(j);
        auto const& report = encoders_[j].report();
        if (role.is_group) {
            group_columns_.push_back(j);
        }
        if (role.is_feature && !role.is_categorical && text_columns_.size() < most_texts &&
            is_free_text(cells, report.levels, table_.rows() - report.missing)) {
            text_columns_.push_back(j);
        }
        id_column_ = role.is_id ? j : id_column_;
        order_column_ = role.is_order ? j : order_column_;
        if (role.is_order && cells.kind == Column::Kind::text) {
            if (cells.fault) {
                throw CellError(*cells.fault);
            }
            throw InputError(mention("order") +
                             fmt::format(" needs numbers or dates, but column {} is text",
                                         excerpt(report.name)));
        }
    }
    if (!order_column_) {
        return;
    }
    table_.for_each([&](Piece piece) {
        Slice const& order = piece[*order_column_];
        for (std::size_t i = 0; i < order.rows; ++i) {
            if (!std::isfinite(order[i])) {
                throw CellError(order.first + i,
                                fmt::format("column {}: each row needs a value for its place in ",
                                            excerpt(encoders_[*order_column_].report().name)) +
                                    mention("order"));
            }
        }
    });
}

void TableEncoder::survey_numbers(RowPlaces const& earlier) {
    PlaceSums of_all(table_.rows(), encoders_.size());
    PlaceSums of_earlier(earlier.rows, encoders_.size());
    auto const take_pass = [&](auto step, auto merge) {
        table_.for_each([&](Piece piece) {
            if (step == &ColumnEncoder::survey) {
                of_all.add(piece, encoders_);
                of_earlier.add(piece, encoders_);
            }
            for (std::size_t j = 0; j < encoders_.size(); ++j) {
                (encoders_[j].*step)(piece[j]);
            }
        });
        std::vector<NumberSurvey> surveys(encoders_.size());
        std::ranges::transform(encoders_, surveys.begin(), &ColumnEncoder::numbers);
        combine(table_.streaming().team, surveys, [&](auto& into, auto const& other) {
            for (std::size_t j = 0; j < into.size(); ++j) {
                merge(into[j], other[j]);
            }
        });
        for (std::size_t j = 0; j < encoders_.size(); ++j) {
            encoders_[j].numbers() = surveys[j];
        }
    };
    take_pass(&ColumnEncoder::survey, [](auto& into, auto const& other) { into.merge(other); });
    for (ColumnEncoder& encoder : encoders_) {
        encoder.numbers().summary = NumberSummary(encoder.numbers().extremes);
    }
    take_pass(&ColumnEncoder::accumulate,
              [](auto& into, auto const& other) { into.summary.merge_sums(other.summary); });
    places_ = of_all.finish(encoders_, team_);
    if (have_moved(earlier, of_earlier.finish(encoders_, team_))) {
        throw InputError(
            fmt::format("the first {} rows are not those that were split: some were sorted, "
                        "deleted or changed, and only labels with an ",
                        earlier.rows) +
            mention("id") +
            " can follow them. If only values have changed, list the features with " +
            mention("columns"));
    }
}

void TableEncoder::write(Piece piece, RowBatch& batch, std::size_t at) const {
    std::size_t const count = piece.front().rows;
    std::iota(&batch.numbers[at], &batch.numbers[at] + count, piece.front().first);
    for (std::size_t j = 0; j < encoders_.size(); ++j) {
        if (!encoders_[j].features().empty()) {
            encoders_[j].write(piece[j], batch, at, starts_[j]);
        }
    }
    if (cosine_) {
        cosine_->scale(piece, batch.own_points, at);
    }
    if (format_.has_strata) {
        strata_->write(piece, std::span(batch.strata).subspan(at));
    }
    targets_->write(piece, batch.targets, at);
    if (format_.has_keys) {
        write_groups(piece, batch, at);
    }
    for (std::size_t i = 0; order_column_ && i < count; ++i) {
        batch.order[at + i] = piece[*order_column_][i];
    }
    write_texts(piece, batch, at);
}

void TableEncoder::write_texts(Piece piece, RowBatch& batch, std::size_t at) const {
    for (std::size_t t = 0; t < text_columns_.size(); ++t) {
        Slice const& cells = piece[text_columns_[t]];
        for (std::size_t i = 0; i < cells.rows; ++i) {
            batch.fingerprints[at + i] += cells.identity(i);
            if (batch.texts.columns() > 0 && !cells.is_missing(i)) {
                sketch_text(cells.levels[cells.codes[i]],
                            batch.texts.row(at + i).subspan(t * text_sketch_width));
            }
        }
    }
}

// A row's key is that of its group, so that a group keeps its part when it gains rows.
void TableEncoder::write_groups(Piece piece, RowBatch& batch, std::size_t at) const {
    for (std::size_t i = 0; i < piece.front().rows; ++i) {
        auto& key = batch.keys[at + i];
        key = id_column_ ? piece[*id_column_].key(i) : batch.numbers[at + i];
        for (std::size_t g = 0; g < group_columns_.size(); ++g) {
            Slice const& cells = piece[group_columns_[g]];
            bool const is_free =
                cells.is_missing(i) && table_.roles()[group_columns_[g]].frees_blanks;
            auto& group =
                g == 0 ? batch.groups[at + i] : batch.links[(at + i) * format_.links + g - 1];
            group =
                is_free ? derive_key(0, batch.numbers[at + i]) : derive_key(1, cells.identity(i));
            key = g == 0 && !is_free ? cells.key(i) : key;
        }
    }
}

void TableEncoder::for_each(EncodedRows::Change const& visit, EncodedRows::Filter const& wanted,
                            bool with_texts, Execution const& execution) const {
    std::size_t const rows_per_batch = 16 + (1 << 16) / (format_.features + 1);
    std::vector<Row> rows;
    checksum_ = wanted ? checksum_ : 0;
    auto format = format_;
    format.texts *= with_texts ? 1 : 0;
    std::vector<Slice> run(encoders_.size());
    auto const show = [&](Piece piece) {
        auto batch = format.batch_of(rows.size());
        for (std::size_t at = 0, end = 1; at < rows.size(); at = end++) {
            while (end < rows.size() && rows[end] == rows[end - 1] + 1) {
                ++end;
            }
            std::ranges::transform(piece, run.begin(), [&](Slice const& cells) {
                return cells.part(rows[at], end - at);
            });
            write(run, batch, at);
        }
        rows.clear();
        checksum_ += wanted ? 0 : checksum_of(batch);
        visit(batch);
    };
    table_.for_each(
        [&](Piece piece) {
            for (Row row = 0; row < piece.front().rows; ++row) {
                if (!wanted || wanted(piece.front().first + row)) {
                    rows.push_back(row);
                }
                if (rows.size() == rows_per_batch ||
                    (row + 1 == piece.front().rows && !rows.empty())) {
                    show(piece);
                }
            }
        },
        execution);
}

EncodedRows TableEncoder::completed(EncodedRows rows) const {
    if (format_.has_strata) {
        rows.stratum_rows = strata_->rows();
    }
    for (std::size_t link = 0; link < format_.links; ++link) {
        merge_groups(rows, linked_groups(rows, [&](RowBatch const& batch, std::size_t i) {
                         return batch.links[i * format_.links + link];
                     }));
    }
    rows.format.links = 0;
    return rows;
}

EncodedRows TableEncoder::held_rows(EncodedTable& encoded) const {
    auto all = format_.batch_of(table_.rows());
    table_.for_each([&](Piece piece) { write(piece, all, piece.front().first); });
    checksum_ = checksum_of(all);
    encoded = outline_;
    encoded.points = std::exchange(all.own_points, {});
    encoded.strata = all.strata;
    all.lent_points = encoded.points;
    auto rows = completed({std::move(all), format_});
    if (group_columns_.size() == 1) {
        auto const& values = encoders_[group_columns_[0]].categories();
        bool const frees_blanks = table_.roles()[group_columns_[0]].frees_blanks;
        encoded.groups = frees_blanks ? codes_with_free_blanks(values) : values.codes;
    } else {
        encoded.groups = codes_by_appearance(rows.held()->groups);
    }
    return rows;
}

std::uint64_t TableEncoder::checksum() const {
    std::vector sum = {checksum_};
    add_up(team_, sum);
    return sum.front();
}

EncodedRows TableEncoder::streamed_rows() const {
    auto const pass = [this](auto const&... arguments) { for_each(arguments...); };
    return completed({table_.rows(), format_, pass, table_.streaming()});
}

}  // namespace epitome::detail
