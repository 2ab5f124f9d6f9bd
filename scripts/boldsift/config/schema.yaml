# Every config key but those of the sources, with its default.
# `x-default` gives one that depends on the source, and
# `x-unless-...` one that the code applies where nothing else decides.
# `description` ends an error's "expected ...". `x-meaning` is for docs/config.md, and so is
# `x-absent`, which says what stands in for a key that has no default.
type: object
additionalProperties: false
required: [cohorts]
properties:
  output:
    x-meaning: The folder for the results
    type: string
    pattern: "^[^{}]+$"
    default: results
    description: a folder name without braces
  seed:
    x-meaning: Decides the folds and the permutations. Another seed is another random split
    type: integer
    minimum: 0
    default: 0
  cohorts:
    x-meaning: By name, each set of people with its data
    type: object
    minProperties: 1
    propertyNames: &name
      type: string
      pattern: "^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$"
      description: a name of letters, digits, - and _
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        participants:
          x-meaning: >-
            The [table of who is who](inputs.md#the-participants-table). Every source but `abide` and
            `simulate` needs it
          type: string
        columns:
          type: object
          additionalProperties: false
          default: {}
          properties:
            id:
              x-meaning: The table's column of ids, as they appear in the files' names
              type: string
              default: participant_id
            group:
              x-meaning: Its column of diagnoses
              type: string
              default: group
            site:
              x-meaning: Its column of sites or scanners, a covariate. Folds are balanced by it
              type: string
            person:
              x-meaning: >-
                Its column that says [which rows are one person](methods.md#one-person-under-several-ids).
                They share a fold, and count once
              type: string
            family:
              x-meaning: Its column of families. Relatives share a fold
              type: string
            age:
              x-meaning: Its column of ages, a covariate
              type: string
            sex:
              x-meaning: Its column of sex, a covariate
              type: string
            motion:
              x-meaning: >-
                Its column of mean framewise displacement, a covariate. Without it, any confounds files
                give that
              type: string
            tr:
              x-meaning: Its column of repetition times, in seconds
              type: string
        where:
          x-meaning: >-
            Use only the rows with these values, as `{SITE_ID: [UM_1, UM_2]}`. Ranges include both ends:
            `{age: 18-40, mean_fd: "<0.2"}`
          type: object
          default: {}
          additionalProperties: &values
            type: array
            minItems: 1
            items: {type: string, description: 'values, or ranges such as 18-40 and "<0.2"'}
        groups:
          x-meaning: >-
            Names for the groups, each with the values that it merges, as `{autism: [1], control: [2]}`
          x-absent: The column's values
          type: object
          additionalProperties: *values
        equal_lengths:
          x-meaning: >-
            Cut runs so that the people of a site give [equal amounts of
            data](methods.md#equal-amounts-of-data)
          type: boolean
          default: true
        tr:
          x-meaning: >-
            The repetition time in seconds; or one for each site, as `{NYU: 2, UCLA_2: 3}`
          x-absent: >-
            [The files' own](inputs.md#the-repetition-time)
          type: [number, object]
          exclusiveMinimum: 0
          maximum: 30
          description: seconds, above 0 and up to 30
          additionalProperties:
            {type: number, exclusiveMinimum: 0, maximum: 30, description: "seconds, above 0 and up to 30"}
        atlas:
          x-meaning: >-
            The regions: [a name](inputs.md#atlases) such as `schaefer400`, or the keys below
          type: [string, object, "null"]
          pattern: &atlas_name "^(aal116|harvard-oxford|schaefer([1-9]|10)00(-17)?)$"
          description: &atlas_choice "aal116, harvard-oxford, schaefer100 to schaefer1000, or {image: ..., labels: ...}"
          x-default: {scans: aal116, bare scans: aal116, series: null}
          additionalProperties: false
          required: [image]
          properties: &atlas_files
            image:
              x-meaning: Your own atlas, as an image in MNI space
              type: string
            labels:
              x-meaning: A table of its regions' names
              type: string
        atlases:
          x-meaning: >-
            Several atlases by name, in place of `atlas` and each given like it. The first is the default
          type: object
          minProperties: 1
          maxProperties: 16
          propertyNames: {pattern: "^[A-Za-z0-9]{1,64}$", description: a name of letters and digits}
          additionalProperties:
            type: [string, object]
            pattern: *atlas_name
            description: *atlas_choice
            additionalProperties: false
            required: [image]
            properties: *atlas_files
        denoise:
          type: object
          additionalProperties: false
          default: {}
          properties:
            drop_volumes:
              x-meaning: >-
                Volumes to drop from the start of each run. More go if fMRIPrep marks more as not steady
              type: integer
              minimum: 0
              x-default: {scans: 10, bare scans: 10, series: 0}
            confounds:
              x-meaning: >-
                What to regress out of the scans: any columns of the confounds files, such as
                `global_signal`; `motion` for the six parameters; or a
                [strategy](inputs.md#denoising-strategies)
              type: array
              items: {type: string}
              x-default: {scans: [motion, white_matter, csf], bare scans: [], series: []}
            bandpass:
              x-meaning: >-
                The frequencies that connectivity uses, in Hz; `null` for all. fALFF is never filtered
              type: [array, "null"]
              items: {type: number, minimum: 0}
              minItems: 2
              maxItems: 2
              description: "[low, high] in Hz, or null"
              default: [0.01, 0.08]
            smooth_fwhm:
              x-meaning: The width of spatial smoothing, in mm. For scans only
              type: number
              minimum: 0
              maximum: 30
              default: 0
        exclude:
          type: object
          additionalProperties: false
          default: {}
          properties:
            max_translation:
              x-meaning: >-
                Leave out a run in which the head moves further from its first kept volume, in mm. `null`
                turns off this or any of the next three limits
              type: [number, "null"]
              exclusiveMinimum: 0
              default: 3
            max_rotation:
              x-meaning: The same for turning, in degrees
              type: [number, "null"]
              exclusiveMinimum: 0
              default: 3
            max_mean_fd:
              x-meaning: Leave out a run whose mean framewise displacement is greater, in mm
              type: [number, "null"]
              exclusiveMinimum: 0
              default: null
            min_alignment:
              x-meaning: >-
                Leave out a scan whose [alignment score](preprocessing.md#the-alignment-score) is lower
              type: [number, "null"]
              minimum: 0
              maximum: 1
              default: 0.13
            ids:
              x-meaning: People to leave out
              type: array
              items: {type: string}
              default: []
        falff:
          type: object
          additionalProperties: false
          default: {}
          properties:
            bands:
              x-meaning: Up to 16 frequency bands by name, in Hz
              type: object
              minProperties: 1
              maxProperties: 16
              propertyNames: *name
              additionalProperties:
                type: array
                items: {type: number, minimum: 0}
                minItems: 2
                maxItems: 2
                description: "[low, high] in Hz"
              x-unless-named:
                {slow5: [0.01, 0.027], slow4: [0.027, 0.073], slow3: [0.073, 0.198], slow2: [0.198, 0.25]}
            ceiling:
              x-meaning: >-
                fALFF is a band's share of the amplitude up to this frequency, in Hz. It is lowered to
                what the cohort's slowest scans can measure
              type: number
              exclusiveMinimum: 0
              default: 0.25
  pipelines:
    x-meaning: By name, [methods that you put together](pipelines.md) from parts
    type: object
    default: {}
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      required: [features, model]
      properties:
        # Each part checks its own settings. To scikit-learn, 1 and 1.0 can mean different things.
        features:
          x-meaning: >-
            What is measured in each person: one kind of [features](parts.md#features), or a list of kinds
          type: [string, object, array]
        measure:
          x-meaning: >-
            [How a network becomes features](parts.md#measures)
          x-absent: >-
            `edges`
          type: [string, object, "null"]
        select:
          x-meaning: A [selector](parts.md#selectors), or the import path of a scikit-learn transformer
          type: [string, object, "null"]
          x-verbatim: true
        model:
          x-meaning: A [model](parts.md#models), or the import path of a scikit-learn estimator
          type: [string, object]
          x-verbatim: true
  analyses:
    x-meaning: By name, each question that is put to a cohort
    type: object
    default: {}
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      required: [cohort]
      properties:
        cohort:
          x-meaning: A cohort's name
          type: string
        contrasts:
          x-meaning: >-
            Lists of 2 to 12 groups to tell apart, as `[[patient, control], [patient, sibling, control]]`.
            The first of a pair is the positive class
          type: array
          minItems: 1
          uniqueItems: true
          items:
            type: array
            items: {type: string}
            minItems: 2
            maxItems: 12
            uniqueItems: true
            description: "a pair of different groups, or up to 12, as in contrasts: [[patient, control]]"
        targets:
          x-meaning: >-
            In place of `contrasts`: columns of [numbers to predict](methods.md#a-number), as
            `[panss_total]`. People without a value are listed and left out
          type: array
          items: {type: string, minLength: 1}
          minItems: 1
          uniqueItems: true
        among:
          x-meaning: The groups in whose people `targets` are predicted, as `[patient]`
          x-absent: Everyone
          type: array
          items: {type: string}
          minItems: 1
          uniqueItems: true
        bandpass:
          x-meaning: >-
            `[low, high]` in Hz, a band from `slow2` to `slow5`, or `null`. Analyses can differ in it
            without reading a scan again
          x-absent: The cohort's
          type: [array, string, "null"]
          items: {type: number, minimum: 0}
          minItems: 2
          maxItems: 2
          pattern: "^slow[2-5]$"
          description: "[low, high] in Hz, slow2 to slow5, or null"
        paper:
          x-meaning: >-
            Run a paper's methods and folds, and draw its [figures and tables](papers.md). For pairs of
            groups only
          enum: [hts, n2en, ssn]
        scores:
          x-meaning: >-
            Columns of clinical scores, to describe the groups and to set beside the leading features.
            They are not predicted
          type: array
          items: {type: string}
          uniqueItems: true
          maxItems: 12
          default: []
        methods:
          x-meaning: >-
            [Presets](parts.md#presets) or your pipelines. The report speaks for the first, and tests the
            others against it. Give `methods`, `paper` or both
          x-absent: The paper's
          type: array
          items: {type: string}
          minItems: 1
          uniqueItems: true
        cv:
          type: object
          additionalProperties: false
          default: {}
          properties:
            outer:
              x-meaning: >-
                The folds that measure performance: a number, `loo` to leave out one person at a time, or
                `site` to leave out one site. `paper` has [its own default](papers.md#folds)
              type: [integer, string]
              minimum: 2
              pattern: "^(loo|site)$"
              description: loo, site or a number of folds from 2 up
              x-unless-paper: 10
            repeats:
              x-meaning: How often the people are split anew. The results are averaged
              type: integer
              minimum: 1
              maximum: 1000
              default: 1
            inner:
              x-meaning: >-
                The folds within each training set, which choose the settings and the threshold: a number,
                or `loo`
              type: [integer, string]
              minimum: 2
              pattern: "^loo$"
              description: loo or a number of folds from 2 up
              x-unless-paper: 5
        settings:
          x-meaning: >-
            By method, values in place of its defaults, as `{edges-n2en: {gamma1: [0.25, 1], gamma2: 1}}`.
            A list is tuned in the inner folds, and a single value is fixed
          type: object
          default: {}
          additionalProperties: {type: object}
        adjust:
          type: object
          additionalProperties: false
          default: {}
          properties:
            regress:
              x-meaning: >-
                Covariates or other columns whose effect is [removed from the
                features](methods.md#confounds), as `[age, sex]`
              type: array
              items: {type: string}
              uniqueItems: true
              maxItems: 12
              default: []
            harmonize:
              x-meaning: >-
                A covariate or other column, usually `site`, whose differences in mean and spread are
                removed
              type: string
        covariates:
          x-meaning: Also run a model of age, sex, motion and site alone, where the cohort has any of them
          type: boolean
          default: true
        permutations:
          x-meaning: >-
            How often to [repeat the analysis on shuffled labels](methods.md#permutation-tests). `auto`
            gives 999 to methods where they are cheap, and to the first as many as five minutes allow. A
            number, up to 100,000, holds for every method
          type: [integer, string]
          minimum: 0
          maximum: 100000
          pattern: "^auto$"
          description: auto, or a number from 0 to 100,000
          default: auto
        audit:
          x-meaning: >-
            Show what [the usual leaks](methods.md#the-audit) would add: `true` for the first method, a
            list of methods, or `false`
          type: [boolean, array]
          items: {type: string}
          uniqueItems: true
          description: true, false or a list of methods
          default: true
        blocks:
          x-meaning: Into how many jobs each method's work is split. Results do not depend on it
          x-absent: By the work's size
          type: integer
          minimum: 1
          maximum: 1000
  predictions:
    x-meaning: By name, each use of a [saved model](models.md) to score a cohort
    type: object
    default: {}
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      required: [model, cohort]
      properties:
        model:
          x-meaning: The path of a `model.zip`
          type: string
        cohort:
          x-meaning: The name of the cohort that it scores
          type: string
  figures:
    x-meaning: How figures are drawn. Changing these fits nothing again
    type: object
    additionalProperties: false
    default: {}
    properties:
      formats:
        x-meaning: The kinds of file
        type: array
        items: {enum: [png, pdf, svg, tiff]}
        minItems: 1
        uniqueItems: true
        default: [png, pdf]
      dpi:
        x-meaning: Pixels per inch
        type: integer
        minimum: 50
        maximum: 1200
        default: 200
      width:
        x-meaning: Of a full-width figure, in inches from 6 to 20. Text keeps its size
        type: number
        minimum: 6
        maximum: 20
        default: 7.2
      top_n:
        x-meaning: How many regions and edges are shown
        type: integer
        minimum: 1
        maximum: 100
        default: 10
