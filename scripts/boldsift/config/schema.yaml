# Every config key but those of the sources, with its default.
# `x-default` gives one that depends on the source, and
# `x-unless-...` one that the code applies where nothing else decides.
type: object
additionalProperties: false
required: [cohorts]
properties:
  output: {type: string, pattern: "^[^{}]+$", default: results, description: a folder name without braces}
  seed: {type: integer, minimum: 0, default: 0}
  cohorts:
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
        participants: {type: string}
        columns:
          type: object
          additionalProperties: false
          default: {}
          properties:
            id: {type: string, default: participant_id}
            group: {type: string, default: group}
            site: {type: string}
            person: {type: string}
            family: {type: string}
            age: {type: string}
            sex: {type: string}
            motion: {type: string}
            tr: {type: string}
        where:
          type: object
          default: {}
          additionalProperties: &values
            type: array
            minItems: 1
            items: {type: string, description: 'values, or ranges such as 18-40 and "<0.2"'}
        groups: {type: object, additionalProperties: *values}
        equal_lengths: {type: boolean, default: true}
        tr:
          type: [number, object]
          exclusiveMinimum: 0
          maximum: 30
          description: seconds, above 0 and up to 30
          additionalProperties:
            {type: number, exclusiveMinimum: 0, maximum: 30, description: "seconds, above 0 and up to 30"}
        atlas:
          type: [string, object, "null"]
          pattern: &atlas_name "^(aal116|harvard-oxford|schaefer([1-9]|10)00(-17)?)$"
          description: &atlas_choice "aal116, harvard-oxford, schaefer100 to schaefer1000, or {image: ..., labels: ...}"
          x-default: {scans: aal116, bare scans: aal116, series: null}
          additionalProperties: false
          required: [image]
          properties: &atlas_files
            image: {type: string}
            labels: {type: string}
        atlases:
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
              type: integer
              minimum: 0
              x-default: {scans: 10, bare scans: 10, series: 0}
            confounds:
              type: array
              items: {type: string}
              x-default: {scans: [motion, white_matter, csf], bare scans: [], series: []}
            bandpass:
              type: [array, "null"]
              items: {type: number, minimum: 0}
              minItems: 2
              maxItems: 2
              description: "[low, high] in Hz, or null"
              default: [0.01, 0.08]
            smooth_fwhm: {type: number, minimum: 0, maximum: 30, default: 0}
        exclude:
          type: object
          additionalProperties: false
          default: {}
          properties:
            max_translation: {type: [number, "null"], exclusiveMinimum: 0, default: 3}
            max_rotation: {type: [number, "null"], exclusiveMinimum: 0, default: 3}
            max_mean_fd: {type: [number, "null"], exclusiveMinimum: 0, default: null}
            min_alignment: {type: [number, "null"], minimum: 0, maximum: 1, default: 0.13}
            ids: {type: array, items: {type: string}, default: []}
        falff:
          type: object
          additionalProperties: false
          default: {}
          properties:
            bands:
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
            ceiling: {type: number, exclusiveMinimum: 0, default: 0.25}
  pipelines:
    type: object
    default: {}
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      required: [features, model]
      properties:
        # Each part checks its own settings. To scikit-learn, 1 and 1.0 can mean different things.
        features: {type: [string, object, array]}
        measure: {type: [string, object, "null"]}
        select: {type: [string, object, "null"], x-verbatim: true}
        model: {type: [string, object], x-verbatim: true}
  analyses:
    type: object
    default: {}
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      required: [cohort]
      properties:
        cohort: {type: string}
        contrasts:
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
        targets: {type: array, items: {type: string, minLength: 1}, minItems: 1, uniqueItems: true}
        among: {type: array, items: {type: string}, minItems: 1, uniqueItems: true}
        bandpass:
          type: [array, string, "null"]
          items: {type: number, minimum: 0}
          minItems: 2
          maxItems: 2
          pattern: "^slow[2-5]$"
          description: "[low, high] in Hz, slow2 to slow5, or null"
        paper: {enum: [hts, n2en, ssn]}
        scores: {type: array, items: {type: string}, uniqueItems: true, maxItems: 12, default: []}
        methods: {type: array, items: {type: string}, minItems: 1, uniqueItems: true}
        cv:
          type: object
          additionalProperties: false
          default: {}
          properties:
            outer:
              type: [integer, string]
              minimum: 2
              pattern: "^(loo|site)$"
              description: loo, site or a number of folds from 2 up
              x-unless-paper: 10
            repeats: {type: integer, minimum: 1, maximum: 1000, default: 1}
            inner:
              type: [integer, string]
              minimum: 2
              pattern: "^loo$"
              description: loo or a number of folds from 2 up
              x-unless-paper: 5
        settings:
          type: object
          default: {}
          additionalProperties: {type: object}
        adjust:
          type: object
          additionalProperties: false
          default: {}
          properties:
            regress: {type: array, items: {type: string}, uniqueItems: true, maxItems: 12, default: []}
            harmonize: {type: string}
        covariates: {type: boolean, default: true}
        permutations:
          type: [integer, string]
          minimum: 0
          maximum: 100000
          pattern: "^auto$"
          description: auto, or a number from 0 to 100,000
          default: auto
        audit:
          type: [boolean, array]
          items: {type: string}
          uniqueItems: true
          description: true, false or a list of methods
          default: true
        blocks: {type: integer, minimum: 1, maximum: 1000}
  predictions:
    type: object
    default: {}
    propertyNames: *name
    additionalProperties:
      type: object
      additionalProperties: false
      required: [model, cohort]
      properties:
        model: {type: string}
        cohort: {type: string}
  figures:
    type: object
    additionalProperties: false
    default: {}
    properties:
      formats:
        type: array
        items: {enum: [png, pdf, svg, tiff]}
        minItems: 1
        uniqueItems: true
        default: [png, pdf]
      dpi: {type: integer, minimum: 50, maximum: 1200, default: 200}
      width: {type: number, minimum: 6, maximum: 20, default: 7.2}
      top_n: {type: integer, minimum: 1, maximum: 100, default: 10}
