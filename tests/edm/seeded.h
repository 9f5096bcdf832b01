/* Features and models made from a seed. */
#pragma once

#include "core/stylize/model.h"

/* Skewed and correlated, with values from 0 to about 1. */
BhlFeatures *seeded_features(int width, int height, int channels, guint32 seed);
double worst_feature_difference(const BhlFeatures *a, const BhlFeatures *b);

/* A safetensors file, in its two parts. */
typedef struct {
    GString *header;
    GByteArray *values;
} ModelFile;

/* Networks of 3 to 6 channels, whose random weights blur and bend a picture but keep it. */
ModelFile *seeded_model_file(guint32 seed);
GByteArray *model_file_bytes(const ModelFile *file);
BhlModel *model_file_parse(const ModelFile *file, GError **error);
void model_file_free(ModelFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ModelFile, model_file_free)

BhlModel *seeded_model(guint32 seed);
/* The model that the variable BHL_EDM_MODEL names. */
BhlModel *real_model(void);
